// A case of `verify` that failed. The benchmark page shows these without loading the cases.

export interface Failure {
  case: number;
  name: string;
  /** The first wrong element, or why the case did not run. */
  message: string;
  command: string;
}

/** The lines that a bug report needs. */
export function describeFailure(failure: Failure, device: string): string {
  return `FAILED case ${failure.case}: ${failure.name}
  ${failure.message}
  device: ${device}
  reproduce: ${failure.command}`;
}
