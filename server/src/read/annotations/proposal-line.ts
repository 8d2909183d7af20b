// `-- proposed:` lines, read and written in one place.
import type { Side, UserHint } from "../../../../shared/src/joins";
import { printable } from "../../text/quote";
import { userHintNamed } from "../sql/hint-comments";

export interface NamedHint {
  readonly hint: UserHint;
  /** As written; empty for a hint without parameters. */
  readonly name: string;
}

export interface ReplacedHint extends NamedHint {
  readonly side: Side;
}

export interface ProposalLine {
  readonly hint: UserHint | undefined;
  /** Undefined where the proposal is a DataFrame call. */
  readonly added: NamedHint | undefined;
  readonly replaced: readonly ReplacedHint[];
  /** For a line that cannot stand above its join: which join of which plan below it, both from 1. */
  readonly place: { readonly join: number; readonly plan: number } | undefined;
}

const HINT = String.raw`/\*\+ ?(\w+)(?:\((.{0,300}?)\))? ?\*/`;

export const hintText = ({ hint, name }: NamedHint): string => (name ? `${hint}(${name})` : hint);
export const hintComment = (named: NamedHint): string => `/*+ ${hintText(named)} */`;
export const dataFrameCall = (hint: UserHint): string => `.hint("${hint.toLowerCase()}")`;

/** Undefined for a line in the user's own words, which no fix may overwrite. */
export function readProposalLine(text: string): ProposalLine | undefined {
  if (!text.startsWith("/*+") && !text.startsWith(".hint(")) return undefined;
  const named = ([, word = "", name = ""]: readonly string[]): NamedHint[] => {
    const hint = userHintNamed(word);
    return hint ? [{ hint, name: name.trim() }] : [];
  };
  const place = /\[join (\d{1,9})(?: of plan (\d{1,9}))?\]$/.exec(text);
  return {
    hint: userHintNamed(/^(?:\/\*\+ ?|\.hint\(")(\w+)/.exec(text)?.[1] ?? ""),
    added: named(new RegExp(`^${HINT}`).exec(text) ?? [])[0],
    replaced: [...text.matchAll(new RegExp(`; replaces ${HINT} on the (left|right)`, "g"))].flatMap((match) =>
      named(match).map((hint) => ({ ...hint, side: match[3] as Side })),
    ),
    place: place ? { join: Number(place[1]), plan: Number(place[2] ?? 1) } : undefined,
  };
}

/** `subject` is the hint comment or DataFrame call; `effect` may quote a user's text. */
export function writeProposalLine(
  subject: string,
  effect: string,
  { replaced, place }: Pick<ProposalLine, "replaced" | "place">,
): string {
  const inert = printable(effect).replace(/\/(?=\*)|\*(?=\/)|\\/g, "$& ");
  const replacements = replaced.map((old) => `; replaces ${hintComment(old)} on the ${old.side}`).join("");
  const where = place ? ` [join ${place.join}${place.plan > 1 ? ` of plan ${place.plan}` : ""}]` : "";
  return `-- proposed: ${subject} ${inert}${replacements}${where}`;
}
