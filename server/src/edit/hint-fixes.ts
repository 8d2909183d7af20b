import { opposite, type Side, type UserHint } from "../../../shared/src/joins";
import type { Analysis } from "../report/analysis";
import {
  dataFrameCall,
  hintComment,
  hintText,
  writeProposalLine,
  type ReplacedHint,
} from "../read/annotations/proposal-line";
import { literalsAsTyped } from "../read/paste/literals";
import { placeHint } from "../read/sql/edit-hints";
import type { Script } from "../read/sql/model";
import { applyEdits, lastAtOrBefore, type Span, type TextEdit } from "../text/span";
import { unseenHintsOn } from "../infer/verdict/latitude";
import type { Join } from "../infer/verdict/model";
import { sideName, STRATEGY_NAMES, unquoted } from "../present/words/names";
import { buildSize, offersFor, type PromisedOffer } from "./offers";
import { beforePaste, insertLine, lineAbove } from "./placement";
import { outranks, proposalsFor, rivalsOf, type Rival } from "./targets";

export interface HintFix extends PromisedOffer {
  readonly title: string;
  /** Such as `MERGE(c)`. Undefined where the side has no name. */
  readonly sqlHint: string | undefined;
  readonly dataFrameCall: string;
  /** Offsets in the `.plan` file as pasted. */
  readonly planEdits: readonly TextEdit[];
  /** Offsets in the `.sql` file beside it. */
  readonly neighbourEdits: readonly TextEdit[];
  /** The statement with the hint in place. */
  readonly sql: string | undefined;
}

function wording(join: Join, { hint, side, outcome, isPin }: PromisedOffer): { action: string; effect: string } {
  const subject = `${sideName(join, side, unquoted)} (${buildSize(join, side).text})`;
  const strategy = STRATEGY_NAMES[outcome.strategy];
  if (hint === "BROADCAST")
    return { action: `${isPin ? "Keep broadcasting" : "Broadcast"} ${subject}`, effect: `broadcasts ${subject}` };
  const detail =
    hint !== "SHUFFLE_HASH"
      ? `with ${subject}`
      : outcome.buildSide
        ? `that builds ${subject}`
        : `that builds ${subject} or the smaller side`;
  return {
    action: `${isPin ? "Keep the" : "Use a"} ${strategy} ${detail}`,
    effect: `${isPin ? "keeps the" : "gives a"} ${strategy} ${detail}`,
  };
}

function commentEdit(
  analysis: Analysis,
  join: Join,
  subject: string,
  effect: string,
  rivals: readonly Rival[],
): TextEdit {
  const { owner, node } = join;
  const [earlier] = proposalsFor(join);
  const replacedNow = rivals
    .filter(({ isProposed }) => !isProposed)
    .map(({ hint, side, parameter }): ReplacedHint => ({
      hint,
      side,
      name: parameter ? (owner.script?.text.slice(parameter.start, parameter.end) ?? "") : "",
    }));
  const replaced = [...(earlier?.replaced ?? []), ...replacedNow];
  if (earlier)
    return {
      ...analysis.cleaned.toSource(earlier.span),
      text: writeProposalLine(subject, effect, { replaced, place: earlier.place }),
    };

  const above = lineAbove(analysis, owner, node);
  if (above !== undefined) {
    const drawing = owner.plan.text.slice(node.lineStart, node.start);
    const indent = analysis.source.startsWith(drawing, above) ? Math.max(0, drawing.search(/[:+]- /)) : 0;
    return insertLine(
      analysis,
      above,
      " ".repeat(indent) + writeProposalLine(subject, effect, { replaced, place: undefined }),
    );
  }
  const { at, plan } = beforePaste(analysis, owner);
  const place = { plan, join: lastAtOrBefore(owner.joins, (other) => other.node.index, node.index) + 1 };
  return insertLine(analysis, at, writeProposalLine(subject, effect, { replaced, place }));
}

/** A hint that a view on the other side may hold, and that would win. */
function unseenRival(join: Join, hint: UserHint, side: Side): UserHint | undefined {
  const { hintsAre, inQuery } = join.intent;
  const other = opposite(side);
  if (hintsAre === "shown" || !inQuery?.mayBeView[other] || join[other].userHint) return undefined;
  return unseenHintsOn(join, other).find((unseen) => unseen !== hint && outranks(unseen, hint));
}

function caveat(join: Join, { hint, side, target }: PromisedOffer): string {
  const other = join[opposite(side)].userHint;
  const rival = join[side].userHint ?? (other && outranks(other, hint) ? other : undefined);
  const unseen = unseenRival(join, hint, side);
  return (
    (target.kind === "table" ? ", or its alias if it has one" : "") +
    (rival ? `, in place of ${rival}` : "") +
    (unseen ? `, unless a view on the other side has a ${unseen} hint` : "")
  );
}

function hinted({ source, cleaned }: Analysis, script: Script, statement: Span, edits: readonly TextEdit[]): string {
  const literals = script.isNeighbour ? [] : literalsAsTyped(source, cleaned, statement);
  return applyEdits(script.text, [...edits, ...literals], statement);
}

function toFix(analysis: Analysis, join: Join, offer: PromisedOffer): HintFix {
  const { hint, side, target } = offer;
  const { script } = join.owner;
  const { action, effect } = wording(join, offer);
  const named = target.kind === "nameless" ? undefined : { hint, name: target.name };
  const rivals = target.kind === "query" ? rivalsOf(join, hint, side) : [];
  const inQuery =
    script && named && target.kind === "query" ? placeHint(script.text, target.select, hintText(named), rivals) : [];
  const isNeighbour = script?.isNeighbour === true;
  const aliasNote = target.kind === "table" ? "; use its alias if it has one" : "";
  const comment = commentEdit(
    analysis,
    join,
    named ? hintComment(named) : dataFrameCall(hint),
    effect + aliasNote,
    rivals,
  );
  return {
    ...offer,
    title: `${action}: ${named ? hintText(named) : dataFrameCall(hint)}${caveat(join, offer)}`,
    sqlHint: named && hintText(named),
    dataFrameCall: dataFrameCall(hint),
    planEdits: [
      comment,
      ...(isNeighbour ? [] : inQuery.map((edit) => ({ ...analysis.cleaned.toSource(edit), text: edit.text }))),
    ],
    neighbourEdits: isNeighbour ? inQuery : [],
    sql: script && target.kind === "query" ? hinted(analysis, script, target.select.statement, inQuery) : undefined,
  };
}

export function hintFixes(analysis: Analysis, join: Join): HintFix[] {
  return offersFor(join).map((offer) => toFix(analysis, join, offer));
}
