// One pair of joins, explained.

import { type Side, SIDES } from "../../../../shared/src/joins";
import { formatDuration } from "../../../../shared/src/wording";
import { addsHint } from "../../infer/verdict/model";
import { type Bounds, isBounded, middle } from "../../read/plan/statistics";
import { warningsOn } from "../../report/compare/differences";
import { earlierSide, type JoinPair } from "../../report/compare/model";
import { sizeChange } from "../../report/compare/sizes";
import type { JoinReport } from "../../report/model";
import { formatBytes, roundCount } from "../../text/quantities";
import { code } from "../../text/quote";
import type { Explanation } from "../explain/model";
import { shareText } from "../words/costs";
import { joinName, sideName } from "../words/names";
import { isOnlyReconfigured, pairSentences, strategyLabel, verdictWord } from "./words";

/** The measures that either run has, side by side. */
function tableOf({ before, after, isSwapped }: JoinPair): string[][] {
  if (!before || !after) return [];
  const rows = [["", "before", "after"]];
  const add = (
    label: string,
    cell: (join: JoinReport, side: Side) => string | undefined,
    side: Side = "left",
  ): void => {
    const cells = [cell(before, earlierSide(isSwapped, side)), cell(after, side)];
    if (cells.some(Boolean)) rows.push([label, ...cells.map((text) => text || "–")]);
  };
  const countOf = (rows: Bounds): string | undefined => (isBounded(rows) ? roundCount(middle(rows)) : undefined);
  add("strategy", strategyLabel);
  for (const side of SIDES) {
    const name = sideName(after, side);
    const size = sizeChange({ before, after }, { before: earlierSide(isSwapped, side), after: side });
    if (size) rows.push([`${SIZE_LABELS[size.basis]} of ${name}`, formatBytes(size.before), formatBytes(size.after)]);
    add(`rows of ${name}`, (join, own) => countOf(join[own].rows), side);
    add(
      `heaviest task's rows of ${name}`,
      ({ measured }, own) => measured[`${own}MaxTaskRows`]?.toLocaleString("en"),
      side,
    );
    add(
      `hint on ${name}`,
      (join, own) =>
        join[own].userHint ?? (addsHint(join.verdict[own]) ? `${join.verdict[own].hint} by AQE` : undefined),
      side,
    );
  }
  add("rows out", ({ rowsOut }) => countOf(rowsOut));
  add("its stage's task time", ({ cost }) => cost && `${formatDuration(cost.taskMs)} (${shareText(cost.share)})`);
  add("warnings", (join) =>
    warningsOn(join)
      .map(({ code }) => code)
      .join(", "),
  );
  return rows;
}

const SIZE_LABELS = { shuffle: "shuffle", estimate: "estimate", files: "files", "hash-table": "hash table" };

/** The later run's, unless it is gone. */
export const joinOf = ({ before, after }: JoinPair): JoinReport => (after ?? before) as JoinReport;

/** Brief, its table has only the measures that differ, and only where the sentences leave room for doubt. */
export function explainPair(pair: JoinPair, isBrief = false): Explanation {
  const heading = `**${verdictWord(pair)}** · ${code(joinName(joinOf(pair)))}`;
  const table = tableOf(pair);
  const differing = table.filter(
    ([label, before, after]) => label !== "strategy" && before !== after && before !== "–" && after !== "–",
  );
  const needsFigures = pair.regressions.length + pair.improvements.length > 0 && !isOnlyReconfigured(pair);
  const briefTable = needsFigures && differing.length > 1 ? differing : [];
  return { heading, paragraphs: pairSentences(pair), table: isBrief ? briefTable : table, closing: [] };
}
