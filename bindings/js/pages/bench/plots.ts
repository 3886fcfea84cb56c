import uPlot from "uplot";
import type { Row } from "upsweep/bench";
import { byId, element } from "../dom.js";
import { bandwidth, formatNumber, formatSize, formatTime, seriesOf, timesOf } from "./format.js";

/** Neighbouring hues differ in lightness too. With many series, their numbers tell them apart. */
const colour = (index: number, count: number) =>
  `oklch(${index % 2 === 0 ? 72 : 86}% 0.15 ${245 + (360 * index) / count})`;

/** Marks each series with its number. They take turns among the sizes, to keep clear of each other. */
function drawNumbers(plot: uPlot): void {
  const { ctx } = plot;
  const [counts, ...lines] = plot.data as (number | null)[][];
  const seriesCount = lines.length / 2;
  ctx.save();
  Object.assign(ctx, {
    font: `bold ${10 * uPlot.pxRatio}px system-ui`,
    textAlign: "center",
    textBaseline: "middle",
  });
  for (let index = 0; index < seriesCount; index++) {
    const points = counts.flatMap((count, at) => {
      const value = lines[2 * index][at] ?? lines[2 * index + 1][at];
      return count && value
        ? [[plot.valToPos(count, "x", true), plot.valToPos(value, "y", true)]]
        : [];
    });
    if (points.length === 0) continue;
    const [x, y] = points[points.length - 1 - (index % points.length)];
    ctx.fillStyle = colour(index, seriesCount);
    ctx.beginPath();
    ctx.arc(x, y, 8 * uPlot.pxRatio, 0, 2 * Math.PI);
    ctx.fill();
    ctx.fillStyle = "#0d1017";
    ctx.fillText(String(index + 1), x, y);
  }
  ctx.restore();
}

/** Leaves out each size whose label would run into the one before it. */
function spacedOut(plot: uPlot, counts: number[]): (number | null)[] {
  let free = -Infinity;
  return counts.map((count) => {
    const [middle, half] = [plot.valToPos(count, "x"), 4 * formatSize(count).length + 4];
    if (middle - half < free) return null;
    free = middle + half;
    return count;
  });
}

/** uPlot declares its enums, but does not define them. */
const logarithmic = 3 as unknown as uPlot.Scale.Distr;

const axis = {
  stroke: "#96a1b5",
  grid: { stroke: "#2a324280", width: 1 },
  ticks: { show: false },
};

/** A quantity against size, on log scales, with a line for each series and clock. */
class Plot {
  readonly #holder: HTMLElement;
  readonly #value: (row: Row, us?: number) => number | undefined;
  readonly #format: (value: number) => string;
  #plot?: uPlot;

  constructor(
    id: string,
    value: (row: Row, us?: number) => number | undefined,
    format: (value: number) => string,
  ) {
    this.#holder = byId(id, HTMLElement);
    this.#value = value;
    this.#format = format;
    new ResizeObserver(() => this.#plot?.setSize(this.#size())).observe(this.#holder);
  }

  draw(groups: Row[][]): void {
    const counts = [...new Set(groups.flat().map((row) => row.count))].sort((a, b) => a - b);
    const lines = groups.flatMap((rows, index) =>
      (["gpu", "cpu"] as const).map((clock) => {
        const values = counts.map((count) => {
          const row = rows.findLast((candidate) => candidate.count === count);
          const us = (row && timesOf(row)[clock]) ?? 0;
          // Less than a nanosecond is too short to tell, and has no place on a log scale.
          return (row && us >= 1e-3 && this.#value(row, us)) || null;
        });
        const stroke = colour(index, groups.length);
        const style = clock === "gpu" ? { width: 2, points: { fill: stroke } } : { dash: [5, 4] };
        return { values, series: { stroke, spanGaps: true, ...style } };
      }),
    );
    const labels = (format: (value: number) => string) => (_: uPlot, splits: (number | null)[]) =>
      splits.map((split) => (split === null ? "" : format(split)));
    const options: uPlot.Options = {
      ...this.#size(),
      cursor: { show: false },
      hooks: { draw: [drawNumbers] },
      scales: {
        x: {
          time: false,
          distr: logarithmic,
          log: 2,
          range: (_, low, high) => [low / 1.3, high * 1.3],
        },
        y: { distr: logarithmic },
      },
      axes: [
        {
          ...axis,
          size: 28,
          splits: () => counts,
          filter: spacedOut,
          values: labels(formatSize),
        },
        { ...axis, size: 58, values: labels(this.#format) },
      ],
      series: [{}, ...lines.map(({ series }) => series)],
    };
    this.#plot?.destroy();
    this.#plot = new uPlot(options, [counts, ...lines.map(({ values }) => values)], this.#holder);
  }

  #size() {
    return { width: this.#holder.clientWidth, height: this.#holder.clientHeight };
  }
}

const plots = [
  new Plot("bandwidth", bandwidth, formatNumber),
  new Plot("time", (_, us) => us, formatTime),
];

export function showPlots(rows: Row[]): void {
  const timed = rows.filter((row) => row.error === undefined);
  const names = [...new Set(timed.map(seriesOf))];
  const groups = names.map((name) => timed.filter((row) => seriesOf(row) === name));
  for (const plot of plots) plot.draw(groups);
  const keys = names.map((name, index) => {
    const dot = element("i");
    dot.style.background = colour(index, names.length);
    return element("span", {}, dot, name);
  });
  byId("legend", HTMLElement).replaceChildren(...keys);
}
