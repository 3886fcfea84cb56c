import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";

/** So that a long run does not end in nothing. */
export function checkWritable(path: string): void {
  const exists = existsSync(path);
  if (exists && statSync(path).isDirectory()) throw new Error(`${path}: is a directory`);
  accessSync(exists ? path : dirname(path), constants.W_OK);
}

export function readProfile(path?: string): string | undefined {
  const text = path === undefined ? undefined : readFileSync(path, "utf8");
  // To a Context, empty text means that there is no profile.
  if (text === "") throw new Error(`${path}: the profile is empty`);
  return text;
}
