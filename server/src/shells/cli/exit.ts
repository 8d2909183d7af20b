import { printable } from "../../api";

export const OK = 0;
/** A file held no plan, or `--fail-on` was reached. */
export const FOUND_FAULT = 1;
/** A wrong call, an unreadable file or a stated limit. */
export const COULD_NOT_RUN = 2;

export class UsageError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function complain(message: string): void {
  process.stderr.write(`joinsight: ${printable(message)}\n`);
}

export const namesOf = <Name extends string>(table: Readonly<Record<Name, unknown>>): Name[] =>
  Object.keys(table) as Name[];

export function oneOf<T extends string>(flag: string, value: string, allowed: readonly T[]): T {
  const found = allowed.find((candidate) => candidate === value);
  if (!found) throw new UsageError(`${flag} takes ${allowed.join(", ")}, not "${value}".`);
  return found;
}
