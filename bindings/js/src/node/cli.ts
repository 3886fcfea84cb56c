#!/usr/bin/env node
// `upsweep-js`: the `adapters`, `bench` and `verify` commands of `upsweep`, on Dawn.

import { Command } from "commander";
import { messageOf } from "../error.js";
import { declareBench } from "./bench-command.js";
import type { DeviceFlags } from "./options.js";
import { declareVerify } from "./verify-command.js";

async function printAdapters(flags: DeviceFlags): Promise<void> {
  const { adapters, chooseAdapter } = await import("./index.js");
  const all = await adapters();
  const chosen = chooseAdapter(all, flags.adapter);
  for (const entry of all) {
    const { info, features, limits } = entry.adapter;
    const has = (feature: string) => (features.has(feature) ? "yes" : "no");
    const kind = info.isFallbackAdapter ? "software" : "hardware";
    const binding = Math.floor(limits.maxStorageBufferBindingSize / 2 ** 20);
    console.log(`${entry === chosen ? "*" : " "} ${entry.name}
    ${kind}, ${entry.backend}, driver ${info.description}
    subgroups: ${has("subgroups")}, timestamps: ${has("timestamp-query")}, largest binding: ${binding} MiB`);
  }
}

const program = new Command("upsweep-js")
  .description("Times and checks Upsweep's JavaScript package on Dawn.")
  .version(`upsweep ${UPSWEEP_VERSION}`, "--version")
  .option("--adapter <name>", "use the adapter whose name contains this")
  .option("--no-subgroups", "do without subgroups")
  .option("--default-limits", "stay within WebGPU's default limits")
  .option("--profile <file>", "route by a profile from `upsweep tune`")
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({
    outputError: (text, write) => {
      write(`upsweep-js: ${text}`);
    },
  });

program
  .command("adapters")
  .description("list the adapters, and mark the one in use")
  .action(() => printAdapters(program.opts()));
await declareBench(program);
declareVerify(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`upsweep-js: error: ${messageOf(error).replace(/\s+/g, " ")}`);
  process.exitCode = 1;
}
