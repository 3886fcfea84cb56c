/** In the order of the core's ErrorCode. */
export const errorCodes = [
  "invalid-argument",
  "limit-exceeded",
  "unsupported",
  "shader",
  "out-of-memory",
  "device",
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** Its message names the argument, what was wrong and what would be right. */
export class UpsweepError extends Error {
  override name = "UpsweepError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function refuse(message: string): never {
  throw new UpsweepError("invalid-argument", message);
}

/** Refuses unknown names, for the options that never reach the core. */
export function checkNames(options: object, names: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown === undefined) return;
  refuse(`options: no option is named "${unknown}"; there are ${names.join(", ")}`);
}

export function within(name: string, value: number, least: number, most = 2 ** 30): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const given = typeof value === "number" ? value : `of the class ${classOf(value)}`;
  return refuse(`${name}: is ${given}; it must be a whole number from ${least} to ${most}`);
}

export function checkClass(name: string, value: unknown, wanted: string): void {
  if (classOf(value) !== wanted) refuse(`${name}: must be a ${wanted}, not ${classOf(value)}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A value's class, such as "GPUBuffer". Unlike `instanceof`, it needs no WebGPU globals. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
