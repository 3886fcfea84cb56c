// Declares the options of `bench`.

import { Option, type Command } from "commander";
import { names } from "../bench/job.js";
import { runBench, type BenchFlags } from "./bench-run.js";
import { listOf, wholeNumber } from "./options.js";

export async function declareBench(program: Command): Promise<void> {
  const { cases } = await names();
  const number = (text: string) => wholeNumber(text);
  program
    .command("bench")
    .description("validate and time the primitives")
    .argument("[cases-and-sizes...]", "cases, or their first words; log2 sizes, or counts above 30")
    .option("--kernels", "also time each kernel")
    .option("--json <file>", "write the results")
    .option("--resident-only", "skip the host's times and baselines")
    .option("--distribution <names>", "the inputs to generate", listOf(String))
    .addOption(
      new Option("--input <file>", "use a .npy file, with the cases of its type").conflicts(
        "distribution",
      ),
    )
    .option("--offset <n>", "start each view this many elements in", number)
    .option("--gpu-count", "count on the GPU")
    .option("--capacity <size>", "the GPU count's capacity", number)
    .option("--algorithm <name>", "force an algorithm on the cases that have it")
    .addOption(
      new Option(
        "--route <route>",
        "time ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD",
      )
        .argParser((text, before?: string[]) => [...(before ?? []), text])
        .conflicts("algorithm"),
    )
    .option(
      "--key-bits <widths>",
      "sort u32 keys by so many low bits",
      listOf((text) => wholeNumber(text, 1, 32)),
    )
    .option("--threshold <name=value>", "set a number of the device's policy", listOf(String))
    .option("--silence <n>", "make every n-th tile publish nothing", number)
    .option("--warm-up <ms>", "warm up for this long before each timing", number, 200)
    .option("--busy <ms>", "time enough trials to fill this long", number, 20)
    .option("--cpu-clock", "time as on a device without timestamps")
    .addOption(
      new Option(
        "--serve",
        "answer lines of CASE COUNT [INPUT [LAYOUT [FILE]]] with JSON",
      ).conflicts(["json", "distribution", "input"]),
    )
    .addHelpText("after", `\nCases: ${cases.join(" ")}`)
    .action((words: string[], _, command: Command) =>
      runBench(words, command.optsWithGlobals<BenchFlags>()),
    );
}
