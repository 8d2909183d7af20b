import { opposite } from "../../../../shared/src/joins";
import { SETTINGS } from "../../../../shared/src/settings";
import type { BuildSideFinding } from "../../advise/build-side";
import { middle } from "../../read/plan/statistics";
import { formatBytes, formatFactor, formatPercent } from "../../text/quantities";
import { code, sentences } from "../../text/quote";
import { sideName, subject } from "../words/names";
import { briefSize, sizeText } from "../words/sizes";
import type { Wording } from "./wording";

const WHY_BUILT = {
  "user-hint": "the query's hint names it",
  "other-demoted": "the smaller side was demoted",
  "first-or-other-demoted": "it finished first, or the smaller side was demoted",
  vendor: "the engine chooses the side its own way",
  "rule-hint": "AQE chose it for its small partitions",
};

const FAILURES = { timeout: "timed out", size: "was too large" };

const EXPECTED = {
  data: "that Spark judged it by",
  files: "of its files, which Spark judged it by",
  threshold: "threshold that its estimate was within",
};

export const BUILD_SIDE: Wording<BuildSideFinding> = {
  "broadcast-failed": ({ side, how, isOneOfSeveral }, join) =>
    isOneOfSeveral
      ? `The query failed on a broadcast that ${FAILURES[how]}. That of ${sideName(join, side)} is one of several that had not finished.`
      : `The query failed on the broadcast of ${sideName(join, side)}, which ${FAILURES[how]}.`,

  "inflated-hash-table": ({ side, bytes, expected, basis }, join) =>
    `The hash table of ${sideName(join, side)} takes ${formatBytes(bytes)} in memory: ${formatFactor(bytes / expected)} the ${formatBytes(expected)} ${EXPECTED[basis]}.`,

  "large-broadcast": ({ side, size, limit, resultLimit, skipsDriver }, join) => {
    const sent = `${sideName(join, side)} (${briefSize(size)})`;
    const share = middle(size.bytes) / limit;
    return sentences(
      skipsDriver
        ? `Every executor holds all of ${sent} in memory, and can run out of it.`
        : `The broadcast of ${sent} is ${share > 1 ? "over" : `${formatPercent(share)} of`} the ${formatBytes(limit)} at which Spark fails the query, and the driver and every executor hold a copy.`,
      resultLimit !== undefined &&
        `Its rows, compressed, must also fit ${code(SETTINGS.maxResultSize.key)} (${formatBytes(resultLimit)}).`,
    );
  },

  "larger-side-built": ({ side, built, streamed, cause }, join) =>
    `${subject(join, side)} (${sizeText(built)}) was built although ${sideName(join, opposite(side))} is only ${sizeText(streamed)}: ${WHY_BUILT[cause]}.`,
};
