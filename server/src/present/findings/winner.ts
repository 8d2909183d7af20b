// Why the strategy that won did so.
import { SIDES, type Side } from "../../../../shared/src/joins";
import { isBounded } from "../../read/plan/statistics";
import type { JoinReport } from "../../report/model";
import { formatBytes } from "../../text/quantities";
import { code, sentences } from "../../text/quote";
import { sideName, STRATEGY_NAMES, subject } from "../words/names";
import { sizeText } from "../words/sizes";

/** Neither the size that Spark compared nor the query's hints are in the file. */
export function mayBeHinted(join: JoinReport, side: Side): boolean {
  const { bytes, isMeasured } = join[side].weighing;
  return !join.areHintsShown && !isMeasured && !isBounded(bytes);
}

function withinThreshold(join: JoinReport, side: Side): string {
  const { weighing, size } = join[side];
  const { bytes, limit, isMeasured } = weighing;
  const within = `within the broadcast threshold (${formatBytes(limit)})`;
  if (bytes.max <= limit)
    return `${subject(join, side)} is ${isMeasured ? "" : "an estimated "}${sizeText(bytes)}, ${within}.`;
  return sentences(
    `Spark ${isMeasured ? "measured" : "estimated"} ${sideName(join, side)} ${within}${mayBeHinted(join, side) ? ", or a hint asked for the broadcast" : ""}.`,
    size.basis === "hash-table" &&
      size.bytes.max > limit &&
      `The threshold is on the data; the ${sizeText(size.bytes)} is the hash table built from it.`,
  );
}

function whyBuilt(join: JoinReport, side: Side): string {
  const name = sideName(join, side);
  const { step } = join.verdict;
  if (step === "broadcast-hint") return `A BROADCAST hint on ${name} decides, whatever its size.`;
  if (step === "broadcast-by-size") return withinThreshold(join, side);
  if (step === "hash-by-size")
    return `Sort-merge is not preferred, and ${name} is much the smaller side, so it is hashed.`;
  if (join[side].userHint) return `The query's SHUFFLE_HASH hint on ${name} decides.`;
  const { localMapThreshold } = join.settings;
  const limit = localMapThreshold > 0 ? ` (${formatBytes(localMapThreshold)})` : "";
  return `Every partition of ${name} is within the local map threshold${limit}, so AQE hashes it and saves both sorts.`;
}

export function winnerText(join: JoinReport): string {
  const { choice, verdict } = join;
  if (choice.strategy === "unknown") return `Joinsight does not know how ${code(join.name)} is chosen.`;
  if (!verdict.step) return "The text does not show this join's type, so its choice cannot be replayed.";
  if (join.keyKind === "unhashable")
    return "Its keys are collated strings that cannot be hashed, which forces sort-merge despite any hint.";
  if (verdict.stepConfidence === "unknown")
    return `This file does not show whether a hint or the sizes chose this ${STRATEGY_NAMES[choice.strategy]}.`;
  const hedged = (cause: string): string => (verdict.stepConfidence === "likely" ? `Most likely: ${cause}` : cause);
  if (choice.buildSide) return hedged(whyBuilt(join, choice.buildSide));
  if (verdict.step.endsWith("-hint")) return hedged("A hint in the query decides.");
  return sentences(
    "No side was broadcast: each was too large, demoted or not allowed.",
    SIDES.some((side) => join[side].size.basis !== "measured") &&
      '`explain("formatted")` on Spark 3.3 or later prints the sizes.',
  );
}
