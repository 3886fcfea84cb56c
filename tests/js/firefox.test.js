// The quick `verify` in Firefox, whose WebGPU has no subgroups, names no adapter and uses naga.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { preview } from "vite";
import { built, temporaryFolder } from "./project.js";

const page = `<script type="module">
  import { requestDevice } from "./index.js";
  import { verify } from "./verify.js";
  const verdict = await requestDevice()
    .then((device) => verify(device, { quick: true }))
    .catch((error) => ({ failures: [String(error)] }));
  await fetch("/verdict", { method: "POST", body: JSON.stringify(verdict) });
</script>`;

const preferences = {
  "dom.webgpu.enabled": true,
  "gfx.webgpu.ignore-blocklist": true,
  "network.dns.disabled": true, // It needs only the loopback address.
};

test("the quick cases pass", { timeout: 600_000 }, async (t) => {
  const [site, profile] = [temporaryFolder(), temporaryFolder()];
  cpSync(join(built, "package/dist"), site, { recursive: true });
  writeFileSync(join(site, "index.html"), page);
  const settings = Object.entries(preferences).map(([key, on]) => `user_pref("${key}", ${on});\n`);
  writeFileSync(join(profile, "user.js"), settings.join(""));

  const posted = Promise.withResolvers();
  const listen = ({ middlewares }) => {
    middlewares.use("/verdict", (request) => posted.resolve(json(request)));
  };
  const server = await preview({
    root: profile,
    configFile: false,
    build: { outDir: site },
    preview: { host: "127.0.0.1", port: 0 },
    plugins: [{ name: "verdict", configurePreviewServer: listen }],
  });
  t.after(() => server.close());

  // conda-forge's Firefox does not find its environment's libraries by itself.
  const program = process.env.UPSWEEP_FIREFOX ?? "firefox";
  const firefox = spawn(
    program,
    ["--headless", "--no-remote", "--profile", profile, server.resolvedUrls.local[0]],
    {
      stdio: "ignore",
      detached: true, // The program may be a script that leaves Firefox running when it is ended.
      env: {
        ...process.env,
        HOME: profile,
        LD_LIBRARY_PATH: [program, process.execPath].map((at) => join(at, "../../lib")).join(":"),
      },
    },
  );
  const ended = once(firefox, "exit").then(() => ({ failures: ["Firefox ended early"] }));
  t.after(() => firefox.exitCode ?? (process.kill(-firefox.pid) && ended));

  const { failures, cases, device } = await Promise.race([posted.promise, ended]);
  assert.deepEqual(failures, []);
  assert(cases > 10, `only ${cases} cases ran on ${device}`);
});
