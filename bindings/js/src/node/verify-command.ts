import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import type { VerifyOptions } from "../verify.js";
import { checkWritable, readProfile } from "./files.js";
import { listOf, wholeNumber, type DeviceFlags } from "./options.js";

interface VerifyFlags extends DeviceFlags, VerifyOptions {
  case?: number[];
  json?: string;
  switch?: string[];
}

async function run(flags: VerifyFlags): Promise<void> {
  const {
    adapter,
    subgroups,
    defaultLimits,
    profile,
    json,
    case: cases,
    switch: switches,
    ...options
  } = flags;
  if (json !== undefined) checkWritable(json);
  const deviceFlags = [
    adapter === undefined ? "" : ` --adapter ${JSON.stringify(adapter)}`,
    subgroups ? "" : " --no-subgroups",
    defaultLimits ? " --default-limits" : "",
    profile === undefined ? "" : ` --profile ${JSON.stringify(profile)}`,
  ].join("");
  // Loaded late, so that help and wrong arguments need no Dawn.
  const { openDevice } = await import("./index.js");
  const { describeFailure, summarize, verify } = await import("../verify.js");
  const device = await openDevice({
    adapter,
    subgroups,
    limits: defaultLimits ? "default" : "largest",
  });
  try {
    const verdict = await verify(device, {
      ...options,
      cases,
      switches,
      profile: readProfile(profile),
      onCase({ number, name, done, total }) {
        console.error(`[${done + 1}/${total}] case ${number}: ${name}`);
      },
      onFailure(failure, name) {
        failure.command += deviceFlags;
        console.log(describeFailure(failure, name));
      },
    });
    console.log(summarize(verdict));
    if (json !== undefined) writeFileSync(json, `${JSON.stringify(verdict, null, 2)}\n`);
    const failed = verdict.failures.length;
    if (failed > 0) throw new Error(`${failed} of ${verdict.cases} cases failed`);
  } finally {
    device.destroy();
  }
}

export function declareVerify(program: Command): void {
  const number = (text: string) => wholeNumber(text, 0, Number.MAX_SAFE_INTEGER);
  program
    .command("verify")
    .description("check every primitive on this GPU against the CPU")
    .option("--quick", "run only the first part of the list")
    .option("--seed <s>", "choose other data", number)
    .option("--json <file>", "write the results")
    .option("--switch <names>", "act in every case as a GPU that does this", listOf(String))
    .option("--case <numbers>", "run only these cases of the list", listOf(number))
    .option("--max-log2 <l>", "give a call at most 2^l elements", number)
    .option("--random <n>", "run n random cases instead of the list", number)
    .option("--first <i>", "the number of the first random case", number)
    .option("--forms <n>", "how many kinds of call the random cases mix", number)
    .option("--min-log2 <l>", "make each random case one call of at least 2^l", number)
    .option("--seconds <t>", "start no case after this time", number)
    .action((_, command: Command) => run(command.optsWithGlobals<VerifyFlags>()));
}
