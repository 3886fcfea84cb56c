// What the commands' options share.

import { InvalidArgumentError } from "commander";

export interface DeviceFlags {
  adapter?: string;
  subgroups: boolean;
  defaultLimits?: true;
  profile?: string;
}

export function wholeNumber(text: string, least = 0, most = 2 ** 30 - 1): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
}

/** For an option that may be repeated, or hold a list with commas. */
export const listOf =
  <T>(parse: (text: string) => T) =>
  (text: string, before: T[] = []) => [...before, ...text.split(",").map((item) => parse(item))];
