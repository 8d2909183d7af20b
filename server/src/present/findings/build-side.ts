import { opposite } from "../../../../shared/src/joins";
import { SETTINGS } from "../../../../shared/src/settings";
import type { BuildSideFinding } from "../../advise/build-side";
import { middle } from "../../read/plan/statistics";
import { formatBytes, formatPercent } from "../../text/quantities";
import { sentences, code } from "../../text/quote";
import { sideName, subject } from "../words/names";
import { briefSize, sizeText } from "../words/sizes";
import type { Wording } from "./wording";

const WHY_BUILT = {
  "user-hint": "the query's hint names it",
  "other-demoted": "the smaller side was demoted",
  "first-or-other-demoted": "it finished first, or the smaller side was demoted",
  "rule-hint": "AQE's hint on it ranks higher",
};

export const BUILD_SIDE: Wording<BuildSideFinding> = {
  "large-broadcast": ({ side, size, limit, resultLimit, skipsDriver, remedies }, join) => {
    const sent = `${sideName(join, side)} (${briefSize(size)})`;
    const share = middle(size.bytes) / limit;
    return sentences(
      skipsDriver
        ? `Every executor holds all of ${sent} in memory, and can run out of it.`
        : `The broadcast of ${sent} is ${share > 1 ? "over" : `${formatPercent(share)} of`} the ${formatBytes(limit)} at which Spark fails the query, and the driver and every executor hold a copy.`,
      resultLimit !== undefined &&
        `Its rows, compressed, must also fit ${code(SETTINGS.maxResultSize.key)} (${formatBytes(resultLimit)}).`,
      !remedies?.length && "Filter it or select fewer columns.",
    );
  },

  "larger-side-built": ({ side, built, streamed, cause }, join) =>
    `${subject(join, side)} (${sizeText(built)}) was built although ${sideName(join, opposite(side))} is only ${sizeText(streamed)}: ${WHY_BUILT[cause]}.`,
};
