// The gist of Spark's message on a failure, which may hold several stack traces.
import type { Failure } from "./model";

const JAVA_FRAME = /^\s+(at |\.\.\. \d+ more)|^Driver stacktrace:/;
const PYTHON_TRACEBACK = /Traceback \(most recent call last\):\n(?:[ \t].*\n)*/g;
/** It says which task failed, and nothing of why. */
const TASK_PREAMBLE = /^.{0,200}?most recent failure: Lost task \S+ in stage \S+ \(TID [^)]*\)(?: \([^)]*\))?: /;

/** A message ends where its stack trace starts. */
function messageOf(exception: string): string {
  const lines = exception.split("\n");
  const end = lines.findIndex((line) => JAVA_FRAME.test(line));
  const message = (end < 0 ? lines : lines.slice(0, end)).join(" ");
  return message.replace(/\s+/g, " ").trim().replace(TASK_PREAMBLE, "");
}

export function failureIn(text: string): Failure {
  const exceptions = text.replaceAll("\r", "").replace(PYTHON_TRACEBACK, "").split("\nCaused by: ");
  const [message, cause] = [messageOf(exceptions[0] ?? ""), messageOf(exceptions.at(-1) ?? "")];
  return { message, rootCause: message.includes(cause) ? null : cause };
}
