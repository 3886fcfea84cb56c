// Links the core in two parts, so that a page that only sorts downloads only what a sort needs.
// core.wasm has that. rest.wasm shares its memory, and fills the gaps in its table of functions.
// Each has its WGSL in a custom section, as JSON.
//
//   split.js WASM_LD WASM_SPLIT WASM_OPT LLVM_OBJCOPY OBJECT... -- LINK_FLAG...

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const [linker, splitter, optimiser, objcopy, ...given] = process.argv.slice(2);
const objects = given.slice(0, given.indexOf("--"));
const flags = given.slice(given.indexOf("--") + 1);
const run = (tool, ...args) => execFileSync(tool, args, { encoding: "utf8", maxBuffer: Infinity });

/** The linker decides: it links the same code again, with no way into the other primitives. */
function splitCode() {
  const others = ["--export=create", "--export=workgroup"];
  run(linker, ...objects, ...flags, ...others, "--no-demangle", "--save-temps", "-o", "whole.wasm");
  const again = ["whole.wasm.lto.o", ...flags, "--no-demangle", "--print-gc-sections"];
  const removed = run(linker, ...again, "--strip-all", "-o", "sort.wasm");
  const unused = [...removed.matchAll(/lto\.o:\(([^.].*)\)$/gm)].map(([, name]) => name);
  writeFileSync("unused.txt", unused.join("\n"));
  run(objcopy, "--strip-debug", "whole.wasm");
  const parts = ["-o1", "core.wasm", "-o2", "rest.wasm"];
  run(
    splitter,
    "whole.wasm",
    "--quiet",
    "--enable-mutable-globals",
    "--split-funcs=@unused.txt",
    ...parts,
  );
}

/** What a sort's files may include, but only for other callers. */
const forOthers = [
  // A sort that has snippets waits for the rest, as other primitives do.
  /^value\/(computed_key|conversions|f64|int64|narrow)\./,
  // Its only scan is of integers, in place, and has no segments.
  /^tile\/(fold\/extreme|heads|monotone|prefix\/look_back)\b/,
  /^value\/(extremes|float_rank|indexed)\./,
  /^sort\/(block\/(chunk|row|segment)|span\/listed)\./,
];

/** Drops the spaces between a sign and a name or bracket, outside the composer's directives and marks. */
const tight = (wgsl) =>
  wgsl.replace(/(#.*|\/\/.*)|(?<=[\w)\]]) (?=[^\w/])|(?<=[^\w]) (?=[\w({}~!])/g, "$1");

/** Drops the line ends that the composer does not need: all but those around its lines and a closing brace. */
const joined = (wgsl) => wgsl.trim().replace(/(?<=[;,{])\n(?![#}]|.*\/\/)/g, "");

/** A sort needs the files that its code names, and all that those may include. */
function splitShaders() {
  const embedded = readFileSync("generated/shaders.inc", "utf8");
  const entries = embedded.matchAll(/\{"(.*)", R"wgsl\(([^]*?)\)wgsl"\}/g);
  const rest = Object.fromEntries(
    [...entries].map(([, path, text]) => [path, joined(tight(text))]),
  );
  const paths = Object.keys(rest);
  const core = {};
  const take = (path) => {
    if (path in core || forOthers.some((pattern) => pattern.test(path))) return;
    core[path] = rest[path];
    Reflect.deleteProperty(rest, path);
    for (const [, name] of core[path].matchAll(/^#(?:include|choose) "(.*)"/gm))
      paths
        .filter((other) => other === name || other.replace(/\/\w+\.wgsl$/, "") === name)
        .forEach(take);
  };
  const code = readFileSync("sort.wasm");
  paths
    .filter((path) => code.includes(path) || code.includes(path.replace(".wgsl", "\0")))
    .forEach(take);
  return { core, rest };
}

splitCode();
for (const [part, shaders] of Object.entries(splitShaders())) {
  const module = `${part}.wasm`;
  run(
    optimiser,
    "-Oz",
    "--converge",
    "--enable-mutable-globals",
    "--enable-sign-ext",
    "--strip-producers",
    "--strip-target-features",
    module,
    "-o",
    module,
  );
  writeFileSync(`${part}.json`, JSON.stringify(shaders, Object.keys(shaders).sort()));
  run(objcopy, `--add-section=shaders=${part}.json`, module);
}
