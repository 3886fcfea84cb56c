import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Option, type Command } from "commander";
import { names, tasksOf, type Selection } from "../bench/job.js";
import { Runner } from "../bench/runner.js";
import { checkWritable, readProfile } from "./files.js";
import { readInput } from "./npy.js";
import { listOf, wholeNumber, type DeviceFlags } from "./options.js";
import { serve } from "./serve.js";
import { formatRow, heading, showProgress } from "./table.js";

interface BenchFlags extends DeviceFlags {
  kernels?: true;
  json?: string;
  residentOnly?: true;
  distribution?: string[];
  input?: string;
  offset?: number;
  gpuCount?: true;
  capacity?: number;
  algorithm?: string;
  route?: string[];
  threshold?: string[];
  keyBits?: number[];
  silence?: number;
  badSample?: number;
  warmUp: number;
  busy: number;
  cpuClock?: true;
  serve?: true;
}

async function makeRunner(flags: BenchFlags): Promise<Runner> {
  // Loaded late, so that help and wrong arguments need no Dawn.
  const { openDevice } = await import("./index.js");
  const { adapter, subgroups } = flags;
  const limits = flags.defaultLimits ? "default" : "largest";
  return new Runner({
    open: (less) => openDevice({ adapter, subgroups, limits, ...less }),
    profile: readProfile(flags.profile),
    silenceEvery: flags.silence,
    badSample: flags.badSample,
    warmUpMs: flags.warmUp,
    busyMs: flags.busy,
    kernels: flags.kernels ?? false,
    clock: flags.cpuClock ? "cpu" : "gpu",
    validate: true,
    residentOnly: flags.residentOnly ?? false,
    onStep({ label }, step) {
      if (!flags.serve) showProgress(`${label.case} of ${label.count}: ${step}`);
    },
  });
}

async function runBench(words: string[], flags: BenchFlags): Promise<void> {
  const { offset, gpuCount, capacity, input, json, residentOnly = false } = flags;
  if (flags.serve && words.length > 0) throw new Error("--serve takes its cases from stdin");
  if (capacity !== undefined && !gpuCount) throw new Error("--capacity needs --gpu-count");
  const selection: Selection = {
    words,
    distributions: flags.distribution,
    algorithms: flags.algorithm === undefined ? [] : [flags.algorithm],
    routes: flags.route,
    thresholds: flags.threshold,
    keyBits: flags.keyBits,
    layout: { offset, gpuCount, capacity },
    file: input && basename(input),
  };
  const file = input === undefined ? undefined : readInput(input);
  await tasksOf(selection, file); // Refuses wrong options before a device is opened.
  if (json !== undefined) checkWritable(json);

  const runner = await makeRunner(flags);
  try {
    const [tasks, report] = await runner.start(selection, "Dawn", file);
    if (flags.serve) {
      const version = `Upsweep ${report.upsweep} under Node ${process.versions.node}`;
      const greeting = { device: report.device.name, version, cases: (await names()).cases };
      await serve(greeting, async function* (line) {
        const [task] = await tasksOf(selection, undefined, line);
        yield* runner.repeat(task, task.needsFile ? readInput(task.label.input) : undefined);
      });
      return;
    }

    const { features } = (await runner.context()).device;
    console.log(heading(report, !flags.cpuClock && features.has("timestamp-query"), residentOnly));
    for (const task of tasks) {
      const row = await runner.measure(task);
      showProgress("");
      console.log(formatRow(row, residentOnly));
      report.results.push(row);
    }
    if (json !== undefined) writeFileSync(json, `${JSON.stringify(report, null, 2)}\n`);

    const failed = report.results.filter((row) => row.error !== undefined);
    if (failed.length === 0) return;
    const share = `${failed.length} of ${report.results.length} rows failed`;
    throw new Error(`${share}, first ${failed[0].case}: ${failed[0].error}`);
  } finally {
    runner.destroy();
  }
}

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
    .option("--bad-sample <n>", "spoil a sample sort's first, second or third sample", number)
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
