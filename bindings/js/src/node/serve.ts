// The line protocol of `bench --serve`, which docs/benchmarking.md describes.

import { createInterface } from "node:readline";
import { messageOf } from "../error.js";

/** `answer` prepares a request, and then yields a time whenever the same line comes again. */
export async function serve(greeting: object, answer: (line: string) => AsyncGenerator<object>) {
  console.log(JSON.stringify(greeting));
  let prepared: { line: string; replies: AsyncGenerator<object> } | undefined;
  for await (const line of createInterface({ input: process.stdin })) {
    try {
      if (prepared?.line !== line) {
        await prepared?.replies.return(undefined);
        prepared = { line, replies: answer(line) };
      }
      console.log(JSON.stringify((await prepared.replies.next()).value));
    } catch (error) {
      prepared = undefined;
      console.log(JSON.stringify({ error: messageOf(error) }));
    }
  }
}
