// Builds all that stands on the compiled core. `./dev js` runs it.
//
//   FOLDER/wasm/*.wasm  ->  FOLDER/package, FOLDER/upsweep.tgz, FOLDER/pages, FOLDER/playcanvas.js

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";
import { declarations } from "./declarations.js";
import { copyManual } from "./manual.js";

const here = import.meta.dirname;
const root = join(here, "../..");
const out = resolve(process.argv[2]);
const packageFolder = join(out, "package");
const { version } = JSON.parse(readFileSync(join(here, "package.json"), "utf8"));

const gzipped = {};
const embedWasm = {
  name: "embed-wasm",
  setup(plugin) {
    plugin.onResolve({ filter: /^upsweep:.*\.wasm$/ }, ({ path }) => ({
      path: path.split(":")[1],
      namespace: "wasm",
    }));
    plugin.onLoad({ filter: /./, namespace: "wasm" }, async ({ path }) => {
      // Zopfli's gzip is 6% smaller than zlib's.
      gzipped[path] ??= gzipAsync(readFileSync(join(out, "wasm", path)), {
        numiterations: 10,
        blocksplittingmax: 0,
      });
      return { contents: await gzipped[path], loader: "base64" };
    });
  },
};

const shared = {
  absWorkingDir: here,
  bundle: true,
  format: "esm",
  splitting: true,
  target: "es2022",
  define: { UPSWEEP_VERSION: JSON.stringify(version) },
  plugins: [embedWasm],
  logLevel: "warning",
};

async function buildPackage() {
  rmSync(packageFolder, { recursive: true, force: true });
  // tsconfig.json's `rootDirs` makes the first of these a neighbour of the sources.
  const declared = await declarations(
    join(out, "wasm/declarations.wasm"),
    join(root, "include/upsweep"),
  );
  for (const folder of [join(out, "generated"), join(packageFolder, "dist")]) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "primitives.d.ts"), declared);
  }
  await build({
    ...shared,
    entryPoints: [
      "src/index.ts",
      "src/all.ts",
      "src/bench/index.ts",
      "src/verify.ts",
      "src/node/index.ts",
      "src/node/cli.ts",
    ],
    outdir: join(packageFolder, "dist"),
    chunkNames: "shared/[name]-[hash]",
    // The command's libraries are bundled into it, so that a page's project installs none.
    external: ["node:*", "webgpu"],
    platform: "neutral",
    // A plain page has no bundler to do this. Names and short lines keep stack traces readable.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 1000,
  });
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "-p", here, "--outDir", join(packageFolder, "dist")], {
    stdio: "inherit",
  });
  cpSync(join(here, "package.json"), join(packageFolder, "package.json"));
  cpSync(join(root, "LICENSE"), join(packageFolder, "LICENSE"));
  for (const name of ["commander", "npyjs"]) {
    const licence = join(root, "node_modules", name, "LICENSE");
    cpSync(licence, join(packageFolder, `dist/node/LICENSE-${name}`));
  }
  copyManual(root, packageFolder);
  const tarball = execFileSync("npm", ["pack", "--silent", packageFolder], { cwd: out });
  renameSync(join(out, String(tarball).trim()), join(out, "upsweep.tgz"));
}

async function buildPages() {
  const outdir = join(out, "pages");
  rmSync(outdir, { recursive: true, force: true });
  await build({
    ...shared,
    entryPoints: ["*.html", "style.css", "bench/main.ts", "bench/worker.ts", "splats/main.ts"].map(
      (path) => `pages/${path}`,
    ),
    outdir,
    loader: { ".html": "copy", ".wgsl": "text" },
    minify: true,
  });
}

/** Node finds the npm packages that it imports above FOLDER, in the checkout. */
async function buildPeerBenchmark() {
  await build({
    ...shared,
    entryPoints: [join(root, "bench/playcanvas.ts")],
    outfile: join(out, "playcanvas.js"),
    splitting: false,
    external: ["node:*", "playcanvas", "webgpu"],
  });
}

await buildPackage();
await buildPeerBenchmark();
await buildPages();
