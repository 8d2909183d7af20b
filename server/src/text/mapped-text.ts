import { lastAtOrBefore, type Span } from "./span";

const itself = (value: number): number => value;

/** The replacements of one rewrite, as start and end offsets in turn, before and after it. */
interface Layer {
  readonly before: readonly number[];
  readonly after: readonly number[];
}

/** An offset at a deletion has two images. A span starts after the deleted text and ends before it. */
function translate(from: readonly number[], to: readonly number[], offset: number, edge: keyof Span): number {
  const index = lastAtOrBefore(from, itself, edge === "start" ? offset : offset - 1);
  if (index < 0) return offset;
  const insideReplacement = index % 2 === 0;
  if (insideReplacement) return to[edge === "start" ? index : index + 1] ?? 0;
  return (to[index] ?? 0) + offset - (from[index] ?? 0);
}

/** Text that was cleaned for the parser, and the way back to the text as it was pasted. */
export class MappedText {
  constructor(
    readonly text: string,
    private readonly layers: readonly Layer[] = [],
  ) {}

  get isVerbatim(): boolean {
    return this.layers.length === 0;
  }

  toSource({ start, end }: Span): Span {
    const sourceStart = this.edgeToSource(start, "start");
    return { start: sourceStart, end: Math.max(sourceStart, this.edgeToSource(end, "end")) };
  }

  edgeToSource(offset: number, edge: keyof Span): number {
    return this.layers.reduceRight((at, { before, after }) => translate(after, before, at, edge), offset);
  }

  fromSource(offset: number): number {
    return this.layers.reduce((at, { before, after }) => translate(before, after, at, "start"), offset);
  }

  /** Whether a replacement lies in one of `extents`, which are in the source and in order. */
  private within(extents: readonly Span[]): (start: number, end: number) => boolean {
    let here: Span[] | undefined;
    return (start, end) => {
      here ??= extents.map((extent) => ({ start: this.fromSource(extent.start), end: this.fromSource(extent.end) }));
      return end <= (here[lastAtOrBefore(here, (extent) => extent.start, start)]?.end ?? -1);
    };
  }

  /** `pass` reports replacements from left to right. One that overlaps the last, or leaves `extents`, is dropped. */
  rewrite(pass: Pass, extents?: readonly Span[]): MappedText {
    const isAllowed = extents && this.within(extents);
    const before: number[] = [];
    const after: number[] = [];
    const pieces: string[] = [];
    let copied = 0;
    let length = 0;
    pass(this.text, (start, end, replacement = "") => {
      if (start < copied || (start === end && replacement === "") || isAllowed?.(start, end) === false) return;
      length += start - copied;
      pieces.push(this.text.slice(copied, start), replacement);
      if (replacement.length !== end - start) {
        before.push(start, end);
        after.push(length, length + replacement.length);
      }
      length += replacement.length;
      copied = end;
    });
    if (pieces.length === 0) return this;
    pieces.push(this.text.slice(copied));
    return new MappedText(pieces.join(""), [...this.layers, { before, after }]);
  }
}

export type Replace = (start: number, end: number, replacement?: string) => void;
export type Pass = (text: string, replace: Replace) => void;
