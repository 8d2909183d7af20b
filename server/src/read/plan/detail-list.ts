import { lastAtOrBefore, type Span } from "../../text/span";

/** A numbered entry under a formatted tree, from its `(n)` to the next entry. */
export interface Detail extends Span {
  readonly id: number;
}

/** A plan's numbered entries in the order printed. They are kept as numbers, since most are never looked at. */
export class DetailList {
  private readonly ids: number[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private indexById: Map<number, number> | undefined;

  get isEmpty(): boolean {
    return this.starts.length === 0;
  }

  /** The start of the entry that is being read. */
  get openStart(): number | undefined {
    return this.ends.length < this.starts.length ? this.starts.at(-1) : undefined;
  }

  open(id: number, start: number): void {
    this.ids.push(id);
    this.starts.push(start);
  }

  close(end: number): void {
    this.ends.push(end);
  }

  all(): Detail[] {
    return this.ends.flatMap((_, index) => this.at(index) ?? []);
  }

  lastAtOrBefore(offset: number): Detail | undefined {
    return this.at(lastAtOrBefore(this.starts, (start) => start, offset));
  }

  withId(id: number): Detail | undefined {
    // Spark prints the entries in order, which spares most plans an index.
    const index = lastAtOrBefore(this.ids, (each) => each, id);
    if (this.ids[index] === id) return this.at(index);
    this.indexById ??= new Map(this.ids.map((each, at) => [each, at]));
    return this.at(this.indexById.get(id) ?? -1);
  }

  private at(index: number): Detail | undefined {
    const end = this.ends[index];
    return end === undefined ? undefined : { id: this.ids[index] as number, start: this.starts[index] as number, end };
  }
}
