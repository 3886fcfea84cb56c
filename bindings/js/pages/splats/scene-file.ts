// Opens a .ply or a .splat file, by what it holds.

import { frame, type Vector } from "./framing.js";
import { readHeader, readVertices } from "./ply.js";
import { recordBytes, type Scene } from "./scene.js";

/** A .splat file has no signature, so other formats are known by theirs. */
function otherFormat(name: string, head: string): string | undefined {
  const signatures = {
    "an SPZ or gzip file": ["\x1f\x8b\x08", "NGSP"],
    "a SOG or zip file": ["PK\x03\x04"],
    "a glTF file": ["glTF"],
    "a LAS point cloud": ["LASF"],
    "an image": ["\x89PNG", "\xff\xd8\xff", "RIFF"],
  };
  const found = Object.entries(signatures).find(([, all]) => all.some((s) => head.startsWith(s)));
  if (found) return found[0];
  if (/\.ksplat$/i.test(name)) return "a KSPLAT file";
  return /^[\t\n\r -\xfe]+$/.test(head) ? "text" : undefined;
}

/** More than `share` of the splats must be sound. Training that diverges leaves others. */
function sceneOf(records: Uint8Array, share: number): Scene {
  const floats = new Float32Array(records.buffer);
  const count = records.length / recordBytes;
  const taken = Math.min(count, 4000);
  const sample = Array.from({ length: taken }, (_, i) => {
    // Steps of the golden ratio follow no period that the file's order may have.
    const at = 8 * (taken === count ? i : Math.floor(count * ((i * 0.6180339887) % 1)));
    const [x, y, z, ...scales] = floats.subarray(at, at + 6);
    return { position: [x, y, z] as Vector, least: Math.min(...scales), most: Math.max(...scales) };
  }).filter(
    ({ position, least, most }) =>
      Math.hypot(...position, most) < 1e12 && least >= 0 && most > 1e-20,
  );
  if (sample.length <= share * taken)
    throw new Error("its positions and scales are not those of splats");
  const framing = frame(
    sample.map(({ position }) => position),
    sample.map(({ most }) => most),
  );
  return { records, ...framing, up: -1 };
}

/** `mostBytes` is the device's largest binding. `onProgress` may throw, to end the reading. */
export async function readScene(
  file: File,
  mostBytes: number,
  onProgress: (share: number) => void,
) {
  const head = String.fromCharCode(...new Uint8Array(await file.slice(0, 2 ** 15).arrayBuffer()));
  const header = /^(\xef\xbb\xbf)?\s*ply\s/i.test(head) ? readHeader(head) : undefined;
  const other = header ? undefined : otherFormat(file.name, head);
  if (other)
    throw new Error(`it is ${other}; this page opens the .ply of a training run, and .splat`);

  const count = header?.count ?? file.size / recordBytes;
  if (!Number.isInteger(count)) {
    throw new Error(
      `it is no PLY, and a .splat file holds records of ${recordBytes} bytes, but this has ${file.size} bytes`,
    );
  }
  if (count === 0) throw new Error("it has no splats");
  const most = Math.floor(mostBytes / recordBytes);
  if (count > most) throw new Error(`it has ${count} splats; this device holds ${most}`);
  if (header) return sceneOf(await readVertices(file, header, onProgress), 0);
  // Nothing but its numbers says that this is a .splat file.
  return sceneOf(new Uint8Array(await file.arrayBuffer()), 0.7);
}
