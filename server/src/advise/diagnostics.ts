import { SIDES } from "../../../shared/src/joins";
import { assignmentText } from "../edit/setting-fixes";
import type { MappedText } from "../text/mapped-text";
import { code, sentences } from "../text/quote";
import type { Join } from "../infer/verdict/model";
import { assumptionsSentence } from "../present/words/assumptions";
import { addsHint, hintName } from "../present/words/hints";
import { offerText } from "../present/words/remedies";
import { headlineOf } from "./headline";
import type { Diagnostic, Finding } from "./model";

function hintsSentence({ verdict, phase }: Join): string {
  if (phase === "static") return "AQE is off, so it adds no hints.";
  const [left, right] = SIDES.map((side) => {
    const { hint, confidence } = verdict[side];
    return hint === null ? "unknown" : `${hintName(hint)} (${confidence})`;
  });
  if (left === right) return `AQE hint on each side: ${left}.`;
  const [hinted, other] = SIDES.filter((side) => addsHint(verdict[side]));
  return hinted && !other
    ? `AQE hint on the ${hinted}: ${hinted === "left" ? left : right}.`
    : `AQE hints: left ${left}, right ${right}.`;
}

function withRemedy(join: Join, { text, offer, lever }: Finding): string {
  // A lever that aims at a strategy needs a replay to bear it out, which is left to the hover.
  return sentences(
    text,
    lever && !lever.aim && `Try ${code(`SET ${assignmentText(lever)};`)}.`,
    offer && offerText(join, offer),
  );
}

const NO_STAGES: Diagnostic["related"] = [];
const phrases = new Map<string, string>();

/** Only for text without a user's words, of which there is little, and which most joins of a large file repeat. */
function shared(phrase: string): string {
  if (!phrases.has(phrase)) phrases.set(phrase, phrase);
  return phrases.get(phrase) ?? phrase;
}

/** One for the verdict, and one for each trouble beside it. */
export function joinDiagnostics(
  join: Join,
  [main, ...others]: readonly [Finding, ...Finding[]],
  cleaned: MappedText,
): Diagnostic[] {
  const related = SIDES.map((side) => {
    const { stage, kind } = join[side];
    const name = kind === "stage" ? `stage ${stage?.id ?? "of unknown number"}` : "this shuffle";
    return stage && { span: cleaned.toSource(stage.node), message: `The ${side} side reads ${name}.` };
  }).filter((stage) => stage !== undefined);
  const verdict = shared(sentences(hintsSentence(join), assumptionsSentence(join)));
  const diagnostics: Diagnostic[] = [
    {
      code: main.code,
      severity: main.severity ?? (addsHint(join.verdict.left) || addsHint(join.verdict.right) ? "information" : "hint"),
      span: cleaned.toSource(join.node),
      message: `${withRemedy(join, main)} ${verdict}`,
      summary: shared(`${headlineOf(join, main)}. ${verdict}`),
      related: related.length ? related : NO_STAGES,
    },
  ];
  for (const finding of others) {
    const { code, severity, span = join.node } = finding;
    if (!severity) continue;
    const message = withRemedy(join, finding);
    diagnostics.push({ code, severity, span: cleaned.toSource(span), message, summary: message, related: [] });
  }
  return diagnostics;
}

export function plainDiagnostic(
  { code, severity = "information", span = { start: 0, end: 0 }, text }: Finding,
  cleaned: MappedText,
): Diagnostic {
  return { code, severity, span: cleaned.toSource(span), message: text, summary: text, related: [] };
}
