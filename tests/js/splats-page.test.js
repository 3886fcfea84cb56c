import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { choose, open, phone, serve, textOf, withoutWebGpu } from "./browser.js";
import { built } from "./project.js";
import { blue, person, plyFile, plyHeader, red, shell, splatFile, trained } from "./splat-files.js";

const url = `${await serve(join(built, "pages"))}splats.html`;

/** Forbids readback, and lets a test see a later frame, hold up a file, and break the device. */
function instrument() {
  globalThis.GPUBuffer.prototype.mapAsync = () => {
    throw new Error("the page read a buffer back");
  };
  const wrap = ({ prototype }, name, around) => {
    const real = prototype[name];
    prototype[name] = function (...args) {
      return around(real.bind(this), this, ...args);
    };
  };

  const waiting = [];
  globalThis.nextFrame = () => new Promise((resolve) => waiting.push(resolve));
  wrap(globalThis.GPUQueue, "submit", (submit, _, commands) => {
    submit(commands);
    for (const resolve of waiting.splice(0)) {
      const view = document.querySelector("canvas");
      const copy = new OffscreenCanvas(view.width, view.height).getContext("2d");
      copy.drawImage(view, 0, 0);
      resolve(copy.getImageData(0, 0, view.width, view.height));
    }
  });

  // Drawing is slow without a GPU, so frames are few, and only those that a test looks at do any work.
  const { requestAnimationFrame } = globalThis;
  globalThis.requestAnimationFrame = (then) => setTimeout(requestAnimationFrame, 100, then);
  for (const [Class, name] of [
    [globalThis.GPUComputePassEncoder, "dispatchWorkgroups"],
    [globalThis.GPURenderPassEncoder, "drawIndirect"],
  ]) {
    wrap(Class, name, (work, _, ...args) => waiting.length > 0 && work(...args));
  }

  wrap(Blob, "arrayBuffer", async (read, blob) => {
    const bytes = await read();
    if (blob.name?.startsWith("slow")) await new Promise((go) => (globalThis.endRead = go));
    return bytes;
  });

  let lacksMemory = false;
  wrap(globalThis.GPUDevice, "createBuffer", (create, device, descriptor) => {
    globalThis.device = device;
    lacksMemory ||= descriptor.size === globalThis.failingSize;
    return create(descriptor);
  });
  const filters = [];
  wrap(globalThis.GPUDevice, "pushErrorScope", (push, _, filter) =>
    push(filters[filters.push(filter) - 1]),
  );
  wrap(globalThis.GPUDevice, "popErrorScope", (pop) => {
    if (filters.pop() !== "out-of-memory" || !lacksMemory) return pop();
    lacksMemory = false;
    return pop().then(() => new globalThis.GPUOutOfMemoryError("no memory is left"));
  });
}

/** For each pure colour in a frame: its box, and whether the middle has it. The frame is 1 by 1. */
const look = (page) =>
  page.evaluate(async () => {
    const { data, width, height } = await globalThis.nextFrame();
    const seen = {};
    for (let i = 0; i < width * height; i++) {
      const strong = ["red", "green", "blue"].filter((_, k) => data[4 * i + k] > 120);
      if (strong.length !== 1) continue;
      const [x, y] = [(i % width) / width, Math.floor(i / width) / height];
      const box = (seen[strong[0]] ??= { left: x, right: x, top: y });
      Object.assign(box, { left: Math.min(box.left, x), right: Math.max(box.right, x), bottom: y });
      if (i === (height >> 1) * width + (width >> 1)) seen.middle = strong[0];
    }
    return seen;
  });

async function load(page, name, contents) {
  await choose(page, name, contents);
  return textOf(page, "#scene", new RegExp(`^${name}: `));
}

async function openStill(t, screen) {
  const page = await open(t, url, instrument, screen);
  await page.evaluate(() => (document.querySelector("#spin").checked = false));
  await textOf(page, "#scene", /generated.*25,000 splats/);
  return page;
}

const ball = (z, colour) => ({ at: [0, 0, z], size: 0.3, colour });
const near = (a, b, within = 0.02) => assert(Math.abs(a - b) < within, `${a} is not near ${b}`);

test("on a desktop", async (t) => {
  const page = await openStill(t);

  await t.test("draws the nearest splat last, culls, and reads nothing back", async () => {
    assert.equal(
      await load(page, "<b>balls.splat", splatFile([ball(-1, red), ball(1, blue), ball(1, blue)])),
      "<b>balls.splat: 3 splats",
    );
    assert.equal((await look(page)).middle, "red");
    await page.uncheck("#sorted");
    assert.equal((await look(page)).middle, "blue");
    await page.check("#sorted");
    await load(page, "stray.splat", splatFile([...person, { ...ball(-99, blue), size: 9 }]));
    assert.equal((await look(page)).middle, "green", "the stray is behind the camera");
    assert.match(await textOf(page, "#rate"), /frames a second/);
    assert(await page.isHidden("#problem"));
  });

  await t.test("shows all of a tall capture, alike from .splat and .ply", async () => {
    await load(page, "person.splat", splatFile(person));
    const seen = await look(page);
    assert(seen.red.top > 0.01 && seen.red.top < 0.2, `the head is at ${seen.red.top}`);
    assert(
      seen.blue.bottom < 0.99 && seen.blue.bottom > 0.8,
      `the feet are at ${seen.blue.bottom}`,
    );
    assert.equal(
      await load(page, "point_cloud.ply", plyFile(person)),
      "point_cloud.ply: 1,050 splats",
    );
    assert.deepEqual(await look(page), seen);
  });

  const seen = await look(page);
  const moved = person.map((splat) => ({ ...splat, at: splat.at.map((x) => x + 5e6) }));
  const lost = Array(600).fill({ ...ball(0, blue), at: [NaN, 0, Infinity] });
  const camera = "element camera 2\nproperty short a\nelement vertex";
  const faces = "element face 1\nproperty list uchar int vertex_indices\nend_header";
  const saved = {
    crlf: plyFile(person, {
      edit: (text) => text.replace("element", "comment by Zoë\nelement").replaceAll("\n", "\r\n"),
    }),
    reordered: plyFile(person, { names: trained.toReversed(), bigEndian: true }),
    mapped: plyFile(moved, { doubles: true }),
    flat: plyFile(person, { names: trained.filter((name) => name !== "scale_2") }),
    diverged: plyFile([...lost, ...person]),
    between: Buffer.concat([
      plyFile(person, {
        edit: (text) =>
          `${text.replace("element vertex", camera).replace("end_header", faces)}1234`,
      }),
      Buffer.of(0),
    ]),
  };
  for (const [name, file] of Object.entries(saved)) {
    await t.test(`shows the same from ${name}.ply`, async () => {
      await choose(page, `${name}.ply`, file);
      const outcome = page.locator("#scene, #problem", { hasText: `${name}.ply: ` });
      assert.match(await outcome.filter({ hasNotText: "Loading" }).textContent(), /\d splats$/);
      const now = await look(page);
      for (const colour of ["red", "green", "blue"]) {
        for (const side in seen[colour]) near(now[colour][side], seen[colour][side], 0.005);
      }
    });
  }

  await t.test("pans with Shift and with the right button", async () => {
    const before = (await look(page)).green;
    await page.mouse.move(600, 300);
    await page.keyboard.down("Shift");
    for (const button of ["left", "right"]) {
      await page.mouse.down({ button });
      await page.mouse.move(button === "left" ? 696 : 792, 300);
      await page.mouse.up({ button });
      await page.keyboard.up("Shift");
    }
    near((await look(page)).green.left, before.left + 0.2);
  });

  await t.test("reads a PLY's rotation and opacity", async () => {
    const rod = { at: [0, 0, 0], colour: red, scales: [1, 0.05, 0.05], rotation: [3, 0, 0, 3] };
    await load(page, "rod.ply", plyFile([rod, { ...ball(-0.5, blue), opacity: 0.1 }]));
    const { red: box, middle } = await look(page);
    assert(box.bottom - box.top > 8 * (box.right - box.left), "it is turned upright");
    assert.equal(middle, "red");
  });

  await t.test("starts inside a backdrop, however many of the splats it has", async () => {
    for (const [count, radius] of [
      [300, 20],
      [1600, 2.5],
    ]) {
      const backdrop = shell(count, radius, (2 * radius) / Math.sqrt(count), [40, 40, 40]);
      await load(page, `${count}.splat`, splatFile([...backdrop, ...person]));
      const seen = await look(page);
      assert(seen.red?.top > 0 && seen.blue?.bottom < 0.99, JSON.stringify(seen));
      assert(seen.blue.bottom - seen.red.top > 0.6);
    }
  });

  await t.test("names what it cannot open, and keeps the scene", async () => {
    const caption = await load(page, "kept.splat", splatFile([ball(0, red)]));
    const padded = (start) => Buffer.concat([Buffer.from(start, "latin1")], 64);
    const wrong = {
      "empty.splat": ["", /no splats/],
      "cut.splat": [splatFile(person).subarray(0, 63), /has 63 bytes/],
      "noise.splat": [Buffer.alloc(64, 255), /positions and scales/],
      "notes.splat": ["0123456789abcde\n".repeat(4), /it is text/],
      "wide.txt": [Buffer.from("0123456789abcde\n", "utf16le"), /positions and scales/],
      "a.spz": [padded("\x1f\x8b\x08"), /SPZ/],
      "a.sog": [padded("PK\x03\x04"), /SOG/],
      "a.ksplat": [padded(""), /KSPLAT/],
      "input.ply": [plyHeader(1, ["x", "y", "z"]), /points or a mesh.*scale_0/],
      "grey.ply": [plyHeader(1, trained.toSpliced(6, 1)), /its splats have no float f_dc_0/],
      "none.ply": [plyFile([]), /no splats/],
      "nan.ply": [plyFile(lost), /positions and scales/],
      "list.ply": [
        plyHeader(1, trained).replace("element", "element face 1\nproperty list uchar int i\n$&"),
        /its face element has a property of the type list/,
      ],
      "text.ply": [plyHeader(1, trained, "ascii"), /ascii; save it as binary/],
      "packed.ply": [plyHeader(1, ["packed_position"]), /compressed PLY/],
      "long.ply": [Buffer.concat([plyFile(person), Buffer.of(1, 2)]), /2 bytes more/],
      "typo.ply": [plyHeader(1, ["x"]).replace("property", "proprety"), /unknown line "proprety/],
      "cut.ply": [plyFile(person).subarray(0, -1), /after 1049 of 1050/],
    };
    for (const [file, [contents, cause]] of Object.entries(wrong)) {
      await choose(page, file, contents);
      assert.match(await textOf(page, "#problem", file), cause);
    }
    assert.equal(await textOf(page, "#scene"), caption);
    assert.equal((await look(page)).middle, "red");
  });

  await t.test("a new scene clears the old error", async () => {
    assert(await page.isVisible("#problem"));
    await page.selectOption("#count", "25000");
    await textOf(page, "#scene", /^A generated/);
    assert(await page.isHidden("#problem"));
  });

  await t.test("shows that a file is loading, and keeps the one chosen last", async () => {
    await choose(page, "slow.splat", splatFile([ball(0, blue)]));
    await page.waitForFunction(() => globalThis.endRead);
    assert.equal(await textOf(page, "#scene"), "Loading slow.splat");
    const caption = await load(page, "quick.splat", splatFile([ball(0, red)]));
    await page.evaluate(() => globalThis.endRead());
    for (let frame = 0; frame < 10; frame++) assert.equal((await look(page)).middle, "red");
    assert.equal(await textOf(page, "#scene"), caption);
  });

  await t.test("a failed allocation is an error, and leaves the scene", async () => {
    const file = splatFile(person);
    await page.evaluate((size) => (globalThis.failingSize = size), file.length);
    await choose(page, "large.splat", file);
    assert.equal(await textOf(page, "#problem"), "large.splat: no memory is left");
    assert.match(await textOf(page, "#scene"), /^quick/);
    assert.equal((await look(page)).middle, "red");
  });

  await t.test("a lost device shows no frame rate", async () => {
    await page.evaluate(() => globalThis.device.destroy());
    await textOf(page, "#problem", "The GPU was lost");
    assert.doesNotMatch(await page.innerText("body"), /frames a second/);
  });
});

test("on a phone, the panel folds, and fingers zoom and pan", async (t) => {
  const page = await openStill(t, phone);
  const height = async () => (await page.locator("aside").boundingBox()).height;
  assert((await height()) < 60);
  await page.tap("summary");
  assert(await page.isVisible("#count"));
  await page.tap("summary");
  assert((await height()) < 60);

  const session = await page.context().newCDPSession(page);
  async function gesture(...stages) {
    for (const [index, xs] of [...stages, []].entries()) {
      const type = index === 0 ? "touchStart" : xs.length > 0 ? "touchMove" : "touchEnd";
      const touchPoints = xs.map((x, id) => ({ x, y: 400, id }));
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    return (await look(page)).green;
  }
  await load(page, "person.splat", splatFile(person));
  const width = ({ left, right }) => right - left;
  const before = (await look(page)).green;
  const zoomed = await gesture([155, 235], [135, 255]);
  near(width(zoomed) / width(before), 1.5, 0.15);
  near((await gesture([100, 200], [139, 239])).left, zoomed.left + 0.1);
});

test("says when there is no WebGPU", async (t) => {
  const page = await open(t, url, withoutWebGpu);
  assert.match(await textOf(page, "#problem"), /WebGPU is not available/);
});
