import type { Algorithm, Route } from "../types.js";
import type { Case } from "./cases.js";

const scanAlgorithms: Algorithm[] = ["single-pass", "hierarchical"];
export const algorithms: readonly Algorithm[] = [
  "auto",
  ...scanAlgorithms,
  "onesweep",
  "reduce-then-scan",
  "four-bit",
];

/** One way to run a case: by the routing table, with an algorithm forced, or by one route. */
export interface Variant {
  algorithm: Algorithm;
  route?: Required<Omit<Route, "workload" | "maxLog2Count">>;
}

export function applies({ algorithm, route }: Variant, { workload }: Case): boolean {
  const wanted = route?.algorithm ?? algorithm;
  if (wanted === "auto") return true;
  if (workload === undefined) return false;
  return scanAlgorithms.includes(wanted) === (workload === "scan" || workload === "reduce");
}

/** A case that none of the variants applies to runs once, as it does by default. */
export function variantsOf(entry: Case, variants: readonly Variant[]): Variant[] {
  const fitting = variants.filter((variant) => applies(variant, entry));
  return fitting.length > 0 ? fitting : [{ algorithm: "auto" }];
}

/** The core checks the algorithm's name and the numbers. */
export function parseRoute(text: string): Variant {
  if (text === "default") return { algorithm: "auto" };
  if (!/^[a-z-]+(,\d+(,\d+(,(exact|atomic)(,\d+){0,3})?)?)?$/.test(text) || /^auto\b/.test(text)) {
    const form = "ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD";
    throw new Error(`the route "${text}" is not "default" or ${form}`);
  }
  const [algorithm, threads = 256, items = 16, ranking, window = 8, spins = 16, lookAhead = 0] =
    text.split(",");
  const route = {
    algorithm: algorithm as Algorithm,
    threads: Number(threads),
    items: Number(items),
    exactRanking: ranking === "exact",
    window: Number(window),
    spins: Number(spins),
    lookAhead: Number(lookAhead),
  };
  return { algorithm: "auto", route };
}

export function formatRoute(route: NonNullable<Variant["route"]>): string {
  const ranking = route.exactRanking ? "exact" : "atomic";
  const { algorithm, threads, items, window, spins, lookAhead } = route;
  return [algorithm, threads, items, ranking, window, spins, lookAhead].join();
}
