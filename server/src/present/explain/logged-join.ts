import { SIDES } from "../../../../shared/src/joins";
import type { LoggedHintFinding } from "../../advise/file";
import { messageOf } from "../findings/messages";
import { addedHint, type LoggedSide } from "../../read/plan/change-log";
import { code } from "../../text/quote";
import { TYPE_NAMES } from "../words/names";
import type { Explanation } from "./model";

export function explainLoggedJoin(join: LoggedHintFinding): Explanation {
  const row = (label: string, cell: (side: LoggedSide) => string | undefined): string[] => [
    label,
    ...SIDES.map((side) => cell(join[side]) ?? "none"),
  ];
  return {
    heading: `**Join in Spark's plan change log** · ${TYPE_NAMES[join.type]}`,
    paragraphs: [messageOf(join)],
    table: [
      ["", ...SIDES],
      row("shuffle stage", ({ stage }) => stage?.toString()),
      row("hint before", ({ before }) => before && code(before)),
      row("hint added", (side) => addedHint(side) && `${code(addedHint(side) ?? "")} (certain)`),
    ],
    closing: [
      "This is one pass of the rule, over the stages that had finished. A later pass can add more, and AQE may not adopt the plan.",
    ],
  };
}
