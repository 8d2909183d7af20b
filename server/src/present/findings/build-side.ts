import { opposite } from "../../../../shared/src/joins";
import type { BuildSideFinding } from "../../advise/build-side";
import { middle } from "../../read/plan/statistics";
import { formatBytes, formatPercent } from "../../text/quantities";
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
  "large-broadcast": ({ side, size, limit, remedies }, join) =>
    `The broadcast of ${sideName(join, side)} (${briefSize(size)}) is ${formatPercent(middle(size.bytes) / limit)} of the ${formatBytes(limit)} at which Spark fails the query, and the driver and every executor hold a copy.${remedies?.length ? "" : " Filter it or select fewer columns."}`,

  "larger-side-built": ({ side, built, streamed, cause }, join) =>
    `${subject(join, side)} (${sizeText(built)}) was built although ${sideName(join, opposite(side))} is only ${sizeText(streamed)}: ${WHY_BUILT[cause]}.`,
};
