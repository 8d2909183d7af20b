// A finding as an editor's diagnostic. That stands on top of the hover, which says the rest, so it must fit a line.
import type { JoinFinding } from "../../advise/collect";
import type { JoinReport } from "../../report/model";
import { listed, uncapitalised } from "../../text/quote";
import { withoutMarkup } from "../explain/render";
import { headlineOf } from "../findings/headlines";
import { confidenceText } from "./assumptions";
import { hintedSides } from "./brief";
import { flowText } from "./costs";
import { joinName, keyName, sideName, unquoted } from "./names";

function detailOf(join: JoinReport, finding: JoinFinding): string | undefined {
  if (finding.code === "row-explosion") return flowText(join);
  const isOnKey = finding.code === "hot-key" || finding.code === "null-keys";
  const side = isOnKey ? finding.imbalance.side : undefined;
  return side && join[side].keys.length > 0 ? withoutMarkup(keyName(join, side)).replace(/^\(|\)$/g, "") : undefined;
}

function hintsClause(join: JoinReport): string {
  const hints = hintedSides(join).map((side) => {
    const { hint, confidence } = join.verdict[side];
    return { what: `${hint} (${confidenceText(join, confidence)})`, where: sideName(join, side, unquoted) };
  });
  const [first, second] = hints;
  if (!first) return "";
  const each = first.what === second?.what ? [{ ...first, where: "each side" }] : hints;
  return `; ${listed(each.map(({ what, where }) => `${where} gets ${what}`))}`;
}

/** Plain text. The main reason also tells the hints that AQE adds. */
export function oneSentence(join: JoinReport, finding: JoinFinding): string {
  const detail = detailOf(join, finding);
  const hints = finding === join.findings[0] ? hintsClause(join) : "";
  return `${joinName(join)}: ${uncapitalised(headlineOf(join, finding))}${detail ? ` (${detail})` : ""}${hints}.`;
}
