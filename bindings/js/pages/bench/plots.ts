import uPlot from "uplot";
import type { Row } from "upsweep/bench";
import { byId, element } from "../dom.js";
import { bandwidth, formatNumber, formatSize, formatTime, seriesOf, timesOf } from "./format.js";

/** Steps of the golden angle keep any number of hues apart. */
const colour = (index: number) => `oklch(76% 0.15 ${245 + 137.5 * index})`;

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
          // Zero, a time too short to tell, has no place on a log scale.
          return (row && this.#value(row, timesOf(row)[clock])) || null;
        });
        const stroke = colour(index);
        const style = clock === "gpu" ? { width: 2, points: { fill: stroke } } : { dash: [5, 4] };
        return { values, series: { stroke, spanGaps: true, ...style } };
      }),
    );
    const labels = (format: (value: number) => string) => (_: uPlot, splits: (number | null)[]) =>
      splits.map((split) => (split === null ? "" : format(split)));
    const options: uPlot.Options = {
      ...this.#size(),
      cursor: { show: false },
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
          filter: (_, all) => all,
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
    dot.style.background = colour(index);
    return element("span", {}, dot, name);
  });
  byId("legend", HTMLElement).replaceChildren(...keys);
}
