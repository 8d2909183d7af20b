import { operatorNamed, type Operator, type Spelling } from "./operators";

const SPACE = 32;
const COLON = 58;
const PLUS = 43;
const DASH = 45;
const BAR = 124;
const STAR = 42;
const OPEN = 40;
const CLOSE = 41;

const isDigit = (char: number): boolean => char >= 48 && char <= 57;
const isWordChar = (char: number): boolean =>
  (char >= 97 && char <= 122) || (char >= 65 && char <= 90) || isDigit(char) || char === 95;
/** Space, `!`, `'` and `^`, which engines put before a name. */
const isMark = (char: number): boolean => char === SPACE || char === 33 || char === 39 || char === 94;

/** One line, read as tree drawing and then an operator. It is reused for every line, since this is the hot loop. */
export class TreeLine {
  start = 0;
  end = 0;
  /** After the indentation and the drawing. */
  contentStart = 0;
  branch: "none" | "last" | "more" = "none";
  /** The columns of the `:` that pass this line, summed: a cheap fingerprint of its ancestors. */
  bars = 0;
  nameStart = 0;
  spelling: Spelling = { name: "", operator: operatorNamed("") };
  isCompiled = false;
  private readonly known = new Map<string, Spelling>();

  constructor(readonly text: string) {}

  get name(): string {
    return this.spelling.name;
  }

  get column(): number {
    return this.contentStart - this.start;
  }

  readDrawing(start: number, end: number): void {
    const { text } = this;
    this.start = start;
    this.end = end;
    this.branch = "none";
    let bars = 0;
    let at = start;
    for (; at < end; at++) {
      const char = text.charCodeAt(at);
      if (char === SPACE) continue;
      if (char !== COLON && char !== PLUS && char !== BAR) break;
      if (text.charCodeAt(at + 1) === DASH && text.charCodeAt(at + 2) === SPACE) {
        this.branch = char === PLUS ? "last" : "more";
        at += 3;
        break;
      }
      if (char === PLUS) break;
      bars += at - start + 1;
    }
    this.bars = bars;
    this.contentStart = at;
  }

  readOperator(): Operator {
    const { text, end } = this;
    let at = this.contentStart;
    this.isCompiled = false;
    for (; at < end; at++) {
      const char = text.charCodeAt(at);
      if (char === STAR) this.isCompiled = true;
      else if (char === OPEN && at > this.contentStart) at = this.endOfCodegenId(at);
      else if (!isMark(char)) break;
    }
    this.nameStart = at;
    while (at < end && isWordChar(text.charCodeAt(at))) at++;
    const name = text.slice(this.nameStart, at);
    let known = this.known.get(name);
    if (!known) this.known.set(name, (known = { name, operator: operatorNamed(name) }));
    this.spelling = known;
    return known.operator;
  }

  private endOfCodegenId(open: number): number {
    let at = open + 1;
    while (at < this.end && isWordChar(this.text.charCodeAt(at))) at++;
    return this.text.charCodeAt(at) === CLOSE ? at : open;
  }
}
