import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { dump } from "npyjs";
import { tasksOf } from "upsweep/bench";

const cli = (line, input) =>
  spawnSync("node_modules/.bin/upsweep-js", line.split(" "), { input, encoding: "utf8" });
const native = (line) =>
  execFileSync(process.env.UPSWEEP, line.split(" "), { encoding: "utf8", stdio: "pipe" });

function bench(line) {
  const { status, stdout, stderr } = cli(`bench ${line} --warm-up 0 --busy 0 --json out.json`);
  assert.equal(status, 0, stdout + stderr);
  return JSON.parse(readFileSync("out.json", "utf8"));
}

test("takes every option of upsweep bench", () => {
  const optionsIn = (help) => new Set(help.match(/(?<=^ +)--[a-z-]+/gm));
  const theirs = optionsIn(native("bench --help"));
  assert(theirs.has("--kernels"));
  assert.deepEqual([...theirs.difference(optionsIn(cli("bench --help").stdout))], []);
});

test("verify takes the native options, and runs the same cases", () => {
  const optionsIn = (help) => new Set(help.match(/(?<=^ +)--[a-z0-9-]+/gm));
  const missing = optionsIn(native("verify --help")).difference(
    optionsIn(cli("verify --help").stdout),
  );
  assert.deepEqual([...missing], []);
  assert.match(cli("verify --switch rivers").stderr, /has "rivers"; they are whole-vector-stores/);
  for (const line of [
    "verify --case 6,15,20 --max-log2 13",
    "verify --random 1 --first 1 --forms 2 --seed 7 --max-log2 15",
    "verify --random 2 --first 1 --min-log2 12 --max-log2 17",
    "verify --case 0 --max-log2 13 --switch permuted-lanes --switch stray-accesses",
  ]) {
    const { status, stdout, stderr } = cli(`${line} --json ours.json`);
    assert.equal(status, 0, stdout + stderr);
    native(`${line} --json theirs.json`);
    const [ours, theirs] = ["ours.json", "theirs.json"].map((path) =>
      JSON.parse(readFileSync(path)),
    );
    assert.deepEqual({ ...ours, device: "" }, { ...theirs, device: "" });
  }
});

test("adapters marks the one that upsweep uses", () => {
  assert.equal(cli("adapters").stdout.match(/^\*.*/m)[0], native("adapters").match(/^\*.*/m)[0]);
});

test("every case is made, and one of each primitive validates at an offset and a GPU count", async () => {
  const firsts = new Map();
  for (const task of await tasksOf({ words: ["1500"] })) {
    const { primitive } = (await task.load()).call([]);
    if (!firsts.has(primitive)) firsts.set(primitive, task.label.case);
  }
  const cases = [...firsts.values()];
  assert(cases.length > 15);
  const layout = "--offset 3 --gpu-count --capacity 2000";
  const { results } = bench(`${cases.join(" ")} 1500 --resident-only ${layout}`);
  assert.deepEqual(
    results.map((row) => [row.case, row.validated]),
    cases.map((name) => [name, true]),
  );
});

test("the JSON has every field of the native one", () => {
  native("bench reduce-u32 8 --kernels --warm-up 0 --json native.json");
  const theirs = JSON.parse(readFileSync("native.json", "utf8"));
  const ours = bench("reduce-u32 8 --kernels");
  const missing = (from, wanted) => Object.keys(wanted).filter((name) => !(name in from));
  assert.deepEqual([...missing(ours, theirs), ...missing(ours.results[0], theirs.results[0])], []);
  assert.deepEqual([ours.options, ours.upsweep], [theirs.options, theirs.upsweep]);
  assert.equal(ours.device.name, theirs.device.name);
});

test("routes, a file of one column, and profiles", () => {
  writeFileSync("in.npy", Buffer.from(dump(Float32Array.of(1, -2, 3), [3, 1])));
  native("tune --workload reduce --max-log2 8 --seconds 0 -o gpu.profile");
  const { results } = bench(
    "scan-f32 --input in.npy --resident-only --cpu-clock --profile gpu.profile --route default --route single-pass,128,4",
  );
  assert.deepEqual(
    results.map((row) => [row.case, row.count, row.input, row.clock, row.route]),
    [
      ["scan-f32", 3, "in.npy", "cpu", undefined],
      ["scan-f32", 3, "in.npy", "cpu", "single-pass,128,4,atomic,8,16,0"],
    ],
  );
});

test("a file of halves", () => {
  native("generate f16 100 normal -o halves.npy");
  const { results } = bench("--input halves.npy --resident-only");
  assert.deepEqual(
    results.map((row) => [row.case, row.count, row.validated]),
    ["sort-keys-f16", "select-f16", "reduce-f16"].map((name) => [name, 100, true]),
  );
});

test("requests name a distribution or a file, and a layout", () => {
  writeFileSync("my keys.npy", Buffer.from(dump(Float32Array.of(1, -2, 3), [3])));
  const refused = {
    "nonsense 5": /no case is named nonsense/,
    "copy 5 few sideways": /not sideways/,
    "copy 3 mine plain my keys.npy": /holds 3 f32, not 3 u32/,
  };
  const file = "sort-keys-f32 3 mine offset my keys.npy";
  const lines = ["copy 5 few", "copy 5 few gpu-count", ...Object.keys(refused), file, file];
  const { stdout } = cli("bench --serve --kernels --warm-up 0 --busy 0", lines.join("\n"));
  const [greeting, plain, counted, ...rest] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual([greeting.cases[0], plain.count, plain.input], ["copy", 5, "few"]);
  assert.equal(counted.kernels.length, plain.kernels.length + 1);
  for (const cause of Object.values(refused)) assert.match(rest.shift().error, cause);
  assert.deepEqual(
    rest.map((row) => [row.input, row.validated]),
    Array(2).fill(["my keys.npy", true]),
  );
});

test("a wrong command names the cause and fails", () => {
  writeFileSync("cut.npy", Buffer.from(dump(new Uint32Array(9), [9])).subarray(0, -4));
  writeFileSync("table.npy", Buffer.from(dump(new Uint32Array(6), [2, 3])));
  const wrong = {
    "bench --input table.npy": /table.npy: .*shape \(2, 3\)/,
    "bench srot": /no case is named "srot"/,
    "bench 30": /size "30"/,
    "bench copy --algorithm onesweep": /none of these cases/,
    "bench --route onesweep,x": /the route "onesweep,x"/,
    "bench --distribution flat": /no distribution is named "flat"/,
    "bench copy 8 --threshold rivers=2": /rivers/,
    "bench --input cut.npy": /cut.npy: it is truncated/,
    "bench --input missing.npy": /missing.npy/,
    "bench --json missing/out.json": /missing/,
    "bench copy 10 --gpu-count --capacity 9": /1 of 1 rows failed, first copy: the capacity/,
    "verify --case 1000": /cases: is 1000/,
    "verify --quick --random 2": /only one of/,
    "adapters --adapter nothing": /no adapter's name contains "nothing"/,
  };
  for (const [line, cause] of Object.entries(wrong)) {
    const { status, stderr } = cli(line);
    assert.equal(status, 1, line);
    assert.match(stderr.match(/^upsweep-js: error: .*/m)[0], cause);
  }
});
