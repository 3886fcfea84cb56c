// Rows as `upsweep bench` prints them.

import type { Report, Row } from "../bench/report.js";

const formatTime = (us?: number) => us?.toFixed(1) ?? "-";

const labels = (name: string, size: string, input: string) =>
  `${name.padEnd(21)} ${size.padStart(9)} ${input.padEnd(11)}`;

/** The columns of numbers. Those from the fourth to the last but one are the host's. */
function numbers(cells: string[], residentOnly: boolean): string {
  const widths = [10, 8, 9, 9, 11, 11, 10, 9, 7];
  const padded = cells.map((cell, i) => cell.padStart(widths[i]));
  return (residentOnly ? padded.toSpliced(3, 5) : padded).join(" ");
}

export function heading({ device }: Report, timestamps: boolean, residentOnly: boolean): string {
  const about = `${device.name} (${device.backend}, with${device.subgroups ? "" : "out"} subgroups)`;
  const clock = timestamps ? "GPU timestamps" : "the CPU's clock";
  const names = "resident,Gelem/s,scratch,copy,round trip,one CPU,cold bind,warm bind,record";
  const columns = `${labels("case", "n", "input")} ${numbers(names.split(","), residentOnly)}`;
  return `${about}. Medians in µs; resident times by ${clock}.\n\n${columns}  method`;
}

export function formatRow(row: Row, residentOnly: boolean): string {
  const { count, resident_us: us, digit_bits: bits } = row;
  const label = labels(
    row.case,
    count & (count - 1) ? `${count}` : `2^${Math.log2(count)}`,
    row.input,
  );
  const variant =
    (row.route ? `  ${row.route}` : "") + (row.key_bits ? `  ${row.key_bits}-bit keys` : "");
  if (row.error !== undefined) return `${label} failed${variant}: ${row.error}`;

  const kib = (row.scratch_bytes ?? 0) / 1024;
  const scratch = kib < 1024 ? `${kib.toFixed(1)}KiB` : `${(kib / 1024).toFixed(1)}MiB`;
  const host = [row.copy_us, row.round_trip_us, row.cpu_us, row.cold_bind_us, row.warm_bind_us];
  const rate = us ? (count / us / 1000).toFixed(3) : "-";
  const cells = [formatTime(us), rate, scratch, ...[...host, row.record_us].map(formatTime)];
  const method = `${row.algorithm === "auto" ? "-" : row.algorithm}${bits ? `/${bits}` : ""}`;
  const kernels = (row.kernels ?? []).map(
    (kernel) => `\n  ${kernel.label.padEnd(41)} ${formatTime(kernel.us).padStart(10)}`,
  );
  return `${label} ${numbers(cells, residentOnly)}  ${method}${variant}${kernels.join("")}`;
}

export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}
