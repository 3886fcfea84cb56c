// The line protocol of `bench --serve`, which docs/benchmarking.md describes.

import { createInterface } from "node:readline";
import { cases } from "../bench/cases.js";
import type { ColumnType } from "../bench/inputs.js";
import type { Runner } from "../bench/runner.js";
import type { Layout } from "../bench/stage.js";
import { tasksOf, type Source, type Suite } from "../bench/suite.js";
import { messageOf } from "../error.js";
import { parseDistribution } from "./bench-command.js";
import { readColumn } from "./npy.js";

const layouts = new Map<string, Partial<Layout>>([
  ["plain", {}],
  ["offset", { offset: 1 }],
  ["gpu-count", { gpuCount: true }],
]);

function readSource(path: string, type: ColumnType, count: number): Source {
  const column = readColumn(path);
  if (column.type === type && column.count === count) return { name: path, column };
  throw new Error(`${path}: it holds ${column.count} ${column.type}, not ${count} ${type}`);
}

function parseRequest(line: string, suite: Suite) {
  const [name, digits = "", input = "", layoutName = "plain"] = line.trim().split(/\s+/);
  const path = line.trim().replace(/^(\S+\s*){1,4}/, "");
  const entry = cases.find((candidate) => candidate.name === name);
  if (!entry) throw new Error(`no case is named ${name}`);
  if (!/^[1-9]\d{0,8}$/.test(digits)) throw new Error(`"${digits}" is not a count`);
  const layout = layouts.get(layoutName);
  if (!layout) throw new Error(`a layout is plain, offset or gpu-count, not ${layoutName}`);
  const count = Number(digits);
  const sources = input
    ? [path ? readSource(path, entry.type, count) : parseDistribution(input)]
    : [];
  return { task: tasksOf({ ...suite, cases: [entry], counts: [count], sources })[0], layout };
}

export async function serve(runner: Runner, suite: Suite, usual: Layout, device: string) {
  console.log(JSON.stringify({ device, cases: cases.map(({ name }) => name) }));
  let prepared: { line: string; rows: ReturnType<Runner["repeat"]> } | undefined;
  for await (const line of createInterface({ input: process.stdin })) {
    try {
      if (prepared?.line !== line) {
        await prepared?.rows.return();
        const { task, layout } = parseRequest(line, suite);
        prepared = { line, rows: runner.repeat(task, { ...usual, ...layout }) };
      }
      console.log(JSON.stringify((await prepared.rows.next()).value));
    } catch (error) {
      prepared = undefined;
      console.log(JSON.stringify({ error: messageOf(error) }));
    }
  }
}
