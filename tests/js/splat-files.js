// Scenes for the splat page's tests. A splat is `{ at, size, colour }`, opaque and round.

export const [red, green, blue] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];

export const splatFile = (splats) =>
  Buffer.concat(
    splats.flatMap(({ at, size, colour }) => [
      Buffer.from(Float32Array.of(...at, size, size, size).buffer),
      Buffer.from([...colour, 255, 255, 128, 128, 128]),
    ]),
  );

const numbered = (name, count) => Array.from({ length: count }, (_, i) => `${name}_${i}`);

export const plyHeader = (count, names, format = "binary_little_endian") =>
  `ply\nformat ${format} 1.0\nelement vertex ${count}\n` +
  `${names.map((name) => `property float ${name}\n`).join("")}end_header\n`;

export const trained = [
  ..."x y z nx ny nz".split(" "),
  ...numbered("f_dc", 3),
  ...numbered("f_rest", 45),
  "opacity",
  ...numbered("scale", 3),
  ...numbered("rot", 4),
];

/**
 * By default as training writes it. A splat here may also have `scales`, `rotation` and `opacity`.
 * `edit` changes the header, and what it returns is followed by the vertices.
 */
export function plyFile(splats, { names = trained, doubles, bigEndian, edit = String } = {}) {
  const rows = splats.map(({ at, size, colour, scales, rotation, opacity = 0.999 }) => [
    ...at,
    ...[0, 0, 0],
    ...colour.map((byte) => (byte / 255 - 0.5) / 0.28209479),
    ...Array(45).fill(9),
    Math.log(opacity / (1 - opacity)),
    ...(scales ?? [size, size, size]).map(Math.log),
    ...(rotation ?? [1, 0, 0, 0]),
  ]);
  const numbers = rows.flatMap((row) => names.map((name) => row[trained.indexOf(name)]));
  const body = Buffer.from((doubles ? Float64Array : Float32Array).from(numbers).buffer);
  if (bigEndian) body[doubles ? "swap64" : "swap32"]();
  const header = plyHeader(splats.length, names, `binary_${bigEndian ? "big" : "little"}_endian`);
  return Buffer.concat([
    Buffer.from(edit(doubles ? header.replaceAll("float", "double") : header)),
    body,
  ]);
}

/** Spread evenly over a sphere. */
export const shell = (count, radius, size, colour, [x0, y0, z0] = [0, 0, 0]) =>
  Array.from({ length: count }, (_, i) => {
    const y = 1 - (2 * i + 1) / count;
    const [ring, angle] = [radius * Math.sqrt(1 - y * y), 2.39996 * i];
    const at = [x0 + ring * Math.cos(angle), y0 + radius * y, z0 + ring * Math.sin(angle)];
    return { at, size, colour };
  });

/** A red head that has most of the splats, a green body and blue feet. A capture's y points down. */
export const person = [
  ...shell(600, 0.1, 0.015, red, [0, -0.8, 0]),
  ...Array.from({ length: 14 }, (_, i) =>
    shell(30, 0.1, 0.02, green, [0, 0.1 * i - 0.6, 0]),
  ).flat(),
  ...shell(30, 0.05, 0.02, blue, [0, 0.88, 0]),
];
