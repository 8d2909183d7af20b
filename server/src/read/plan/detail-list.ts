import { lastAtOrBefore, type Span } from "../../text/span";

/** A numbered entry under a formatted tree, from its `(n)` to the next entry. */
export interface Detail extends Span {
  readonly id: number;
}

/** A plan's numbered entries in the order printed. */
export class DetailList {
  private readonly entries: Detail[] = [];
  private readonly byId = new Map<number, Detail>();

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  add(detail: Detail): void {
    this.entries.push(detail);
    this.byId.set(detail.id, detail);
  }

  all(): readonly Detail[] {
    return this.entries;
  }

  lastAtOrBefore(offset: number): Detail | undefined {
    return this.entries[lastAtOrBefore(this.entries, ({ start }) => start, offset)];
  }

  withId(id: number): Detail | undefined {
    return this.byId.get(id);
  }
}
