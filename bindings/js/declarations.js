// The TypeScript declarations of descriptors and arguments: their types from the primitives' tables,
// and their comments from the C++ headers.

import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

const camelCase = (name) => name.replace(/_([a-z0-9])/g, (_, letter) => letter.toUpperCase());

/** The `///` comments of structs by "Name", and those of their members by "Name.member". */
function commentsIn(headers) {
  const comments = new Map();
  const note = (key, text) => {
    const words = text.replace(/\s*\/\/\/<?\s*/g, " ").trim();
    if (words !== "") comments.set(key, words.replace(/`\w+`/g, camelCase));
  };
  const above = String.raw`((?:^ *///[^<].*\n)*)`;
  const struct = new RegExp(String.raw`${above}^struct (\w+) \{\n([^]*?)^\};`, "gm");
  const member = new RegExp(String.raw`${above}^  \S+ (\w+)(?: = .*?)?;((?:\s*///<.*)*)`, "gm");
  for (const [, before, name, body] of headers.matchAll(struct)) {
    note(name, before);
    for (const [, first, field, last] of body.matchAll(member)) {
      note(`${name}.${camelCase(field)}`, first + last);
    }
  }
  return comments;
}

async function run(wasm) {
  const { exports } = (await WebAssembly.instantiate(readFileSync(wasm))).instance;
  exports.__wasm_call_ctors();
  const address = exports.declarations();
  const bytes = Buffer.from(exports.memory.buffer, address);
  return bytes.toString("utf8", 0, bytes.indexOf(0));
}

export async function declarations(wasm, include) {
  const headers = globSync(join(include, "*.hpp")).map((path) => readFileSync(path, "utf8"));
  const comments = commentsIn(headers.join(""));
  let name;
  return (await run(wasm)).replace(/^(?:export \w+ (\w+)| {2}(\w+)).*/gm, (line, type, member) => {
    name = type ?? name;
    const factory = /Factory<(\w+)/.exec(line)?.[1];
    const comment = comments.get(type ?? factory ?? `${name}.${member}`);
    return comment === undefined ? line : `${type ? "" : "  "}/** ${comment} */\n${line}`;
  });
}
