import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { choose, open, serve, textOf, withoutWebGpu } from "./browser.js";
import { built } from "./project.js";

const url = `${await serve(join(built, "pages"))}splats.html`;

/** Forbids readback, and lets a test see the middle pixel of a later frame. */
function watchFrames() {
  globalThis.GPUBuffer.prototype.mapAsync = () => {
    throw new Error("the page read a buffer back");
  };
  const { prototype } = globalThis.GPUQueue;
  const { submit } = prototype;
  const waiting = [];
  prototype.submit = function (commands) {
    submit.call(this, commands);
    for (const resolve of waiting.splice(0)) {
      const view = document.querySelector("canvas");
      const pixel = new OffscreenCanvas(1, 1).getContext("2d");
      pixel.drawImage(view, -view.width >> 1, -view.height >> 1);
      resolve([...pixel.getImageData(0, 0, 1, 1).data]);
    }
  };
  globalThis.middlePixel = () => new Promise((resolve) => waiting.push(resolve));
}

async function middleColour(page) {
  const [red, green, blue] = await page.evaluate(() => globalThis.middlePixel());
  return Object.entries({ red, green, blue }).find(([, value]) => value > 200)?.[0];
}

/** An opaque ball on the axis that the camera looks along. */
function splat(z, colour) {
  const numbers = Float32Array.of(0, 0, z, 0.3, 0.3, 0.3);
  return Buffer.concat([
    Buffer.from(numbers.buffer),
    Buffer.from([...colour, 255, 255, 128, 128, 128]),
  ]);
}

test("draws the nearest splat last, culls, and reads nothing back", async (t) => {
  const page = await open(t, url, watchFrames);
  await page.uncheck("#spin");
  assert.match(await textOf(page, "#scene"), /generated.*25,000 splats/);
  assert.match(await textOf(page, "#rate"), /frames a second/);

  const [near, far, behindCamera] = [
    splat(-1, [255, 0, 0]),
    splat(1, [0, 0, 255]),
    splat(-99, [0, 255, 0]),
  ];
  const name = "<b>balls.splat";
  await choose(page, name, Buffer.concat([near, near, far, far, far, behindCamera]));
  assert.equal(await textOf(page, "#scene", "balls"), `${name}: 6 splats`);
  assert.equal(await middleColour(page), "red");
  await page.uncheck("#sorted");
  assert.equal(await middleColour(page), "blue");
  assert(await page.isHidden("#problem"));

  const wrong = {
    "empty.splat": ["", /records of 32 bytes/],
    "cut.splat": [near.subarray(1), /has 31 bytes/],
    "noise.splat": [Buffer.alloc(64, 255), /positions and scales/],
  };
  for (const [file, [contents, cause]] of Object.entries(wrong)) {
    await choose(page, file, contents);
    assert.match(await textOf(page, "#problem", file), cause);
  }
  assert.equal(await middleColour(page), "blue");
});

test("says when there is no WebGPU", async (t) => {
  const page = await open(t, url, withoutWebGpu);
  assert.match(await textOf(page, "#problem"), /WebGPU is not available/);
});
