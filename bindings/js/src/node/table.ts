// Rows as `upsweep bench` prints them.

import type { Report, Row } from "../bench/report.js";

type Cell = (row: Row) => string;

const formatTime = (us?: number) => us?.toFixed(1) ?? "-";

function formatBytes(bytes = 0): string {
  const kib = bytes / 1024;
  return kib < 1024 ? `${kib.toFixed(1)}KiB` : `${(kib / 1024).toFixed(1)}MiB`;
}

/** A heading, a width that is negative for text, and the cell. */
type Column = [string, number, Cell];

const labels: Column[] = [
  ["case", -21, (row) => row.case],
  ["n", 9, ({ count }) => (count & (count - 1) ? String(count) : `2^${Math.log2(count)}`)],
  ["input", -11, (row) => row.input],
];
const resident: Column[] = [
  ["resident", 10, (row) => formatTime(row.resident_us)],
  [
    "Gelem/s",
    8,
    (row) => (row.resident_us ? (row.count / row.resident_us / 1000).toFixed(3) : "-"),
  ],
  ["scratch", 9, (row) => formatBytes(row.scratch_bytes)],
];
const host: Column[] = [
  ["copy", 9, (row) => formatTime(row.copy_us)],
  ["round trip", 11, (row) => formatTime(row.round_trip_us)],
  ["one CPU", 11, (row) => formatTime(row.cpu_us)],
  ["cold bind", 10, (row) => formatTime(row.cold_bind_us)],
  ["warm bind", 9, (row) => formatTime(row.warm_bind_us)],
];
const last: Column[] = [
  ["record", 7, (row) => formatTime(row.record_us)],
  [
    " method",
    0,
    ({ algorithm, digit_bits: bits }) =>
      ` ${algorithm === "auto" ? "-" : algorithm}${bits ? `/${bits}` : ""}`,
  ],
];

function line(columns: Column[], row?: Row): string {
  const cells = columns.map(([heading, width, cell]) => {
    const text = row ? cell(row) : heading;
    return width < 0 ? text.padEnd(-width) : text.padStart(width);
  });
  return cells.join(" ");
}

const columnsOf = (residentOnly: boolean) => [
  ...labels,
  ...resident,
  ...(residentOnly ? [] : host),
  ...last,
];

export function heading({ device }: Report, timestamps: boolean, residentOnly: boolean): string {
  const subgroups = device.subgroups ? "with" : "without";
  const clock = timestamps ? "GPU timestamps" : "the CPU's clock";
  const about = `${device.name} (${device.backend}, ${subgroups} subgroups)`;
  return `${about}. Medians in µs; resident times by ${clock}.\n\n${line(columnsOf(residentOnly))}`;
}

export function formatRow(row: Row, residentOnly: boolean): string {
  const notes = [row.route, row.key_bits && `${row.key_bits}-bit keys`].filter(Boolean);
  const variant = notes.map((note) => `  ${note}`).join("");
  if (row.error !== undefined) return `${line(labels, row)} failed${variant}: ${row.error}`;
  const kernels = (row.kernels ?? []).map(
    ({ label, us }) => `\n  ${label.padEnd(41)} ${formatTime(us).padStart(10)}`,
  );
  return line(columnsOf(residentOnly), row) + variant + kernels.join("");
}

export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}
