import type { Row } from "upsweep/bench";
import type { Shown } from "./report-file.js";

const significant = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const formatNumber = (value?: number) =>
  value === undefined ? "" : significant.format(value);

export function formatTime(us?: number): string {
  if (us === undefined) return "";
  const [scale, unit] = us < 1e3 ? [1, "µs"] : us < 1e6 ? [1e3, "ms"] : [1e6, "s"];
  return `${formatNumber(us / scale)} ${unit}`;
}

/** K and M are 2^10 and 2^20, where they divide the count. */
export function formatSize(count: number): string {
  if (count % 2 ** 20 === 0) return `${count / 2 ** 20}M`;
  return count % 2 ** 10 === 0 ? `${count / 2 ** 10}K` : count.toLocaleString("en");
}

export const formatDevice = ({ name, subgroups }: Shown["device"]) =>
  `${name}, ${subgroups ? "with" : "without"} subgroups`;

export function formatRows(rows: Row[]): string {
  const failed = rows.filter((row) => row.error !== undefined).length;
  return `${rows.length} measured${failed > 0 ? `, ${failed} of them failed` : ""}`;
}

/** How a report was taken. An option that is zero or false was not used. */
export function conditionsOf({ upsweep, device, options = {} }: Shown): string {
  const used = Object.entries(options)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name.replaceAll("_", " ")}: ${JSON.stringify(value)}`);
  return [...used, upsweep && `Upsweep ${upsweep}`, device.driver, device.backend]
    .filter(Boolean)
    .join(" · ");
}

/** What sets a row's series apart: all but its size. */
export function seriesOf(row: Row): string {
  const bits = row.key_bits === undefined ? undefined : `${row.key_bits} bits`;
  const input = row.input === "uniform" ? undefined : row.input;
  return [row.case, row.route ?? row.forced, row.thresholds, bits, input]
    .filter(Boolean)
    .join(" · ");
}

export function timesOf(row: Row): { gpu?: number; cpu?: number } {
  return row.clock === "cpu"
    ? { cpu: row.resident_us }
    : { gpu: row.resident_us, cpu: row.cpu_clock_us };
}

/** In GB of input a second. A type's name ends in its bits. */
export function bandwidth(row: Row, us?: number): number | undefined {
  return us ? (row.count * Number(row.type.slice(1))) / 8 / us / 1000 : undefined;
}
