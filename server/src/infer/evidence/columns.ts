// The scan that reads each column, and the column's type where the plan prints it.

import { detailText, fieldOf, inlineText } from "../../read/plan/details";
import { attributesIn, columnName } from "../../read/plan/join-arguments";
import { type Plan, onlyInputOf } from "../../read/plan/model";
import type { PlanNode } from "../../read/plan/node";
import type { OperatorKind } from "../../read/plan/operators";

export const scanText = (plan: Plan, scan: PlanNode): string => detailText(plan, scan) || inlineText(plan, scan);

function typesIn(text: string): Map<string, string> {
  const fields = /ReadSchema: struct<(.*)/.exec(text)?.[1] ?? "";
  // The fields of a nested struct come after the column's own name, so the first of a name stands.
  const found = [...fields.matchAll(/(?:^|,)([^:,<>]+):([a-z_]+(?:\(\d+(?:,\d+)?\))?)(?=[,<>])/g)];
  return new Map(found.reverse().map(([, name = "", type = ""]) => [name.toLowerCase(), type]));
}

export class Columns {
  /** By attribute. A cached table has two: its own scan, and the scan that filled it. The Final Plan's come first. */
  private scans: Map<string, PlanNode[]> | undefined;

  constructor(private readonly plan: Plan) {}

  /** `attribute` is such as `id#12`. */
  scansOf(attribute: string): readonly PlanNode[] {
    return (this.scans ??= this.read()).get(attribute) ?? [];
  }

  /** Undefined for a partition column, and where Spark cut the schema short. */
  typeInFiles(attribute: string): string | undefined {
    const name = columnName(attribute).toLowerCase();
    for (const scan of this.scansOf(attribute)) {
      const type = typesIn(scanText(this.plan, scan)).get(name);
      if (type) return type;
    }
    return undefined;
  }

  /** Follows a column through the projections that only rename it. */
  typeOf(attribute: string, renames = 0): string | undefined {
    if (this.scansOf(attribute).length > 0 || renames > MOST_RENAMES) return this.typeInFiles(attribute);
    const { text, start, end } = this.plan;
    const own = text.slice(start, end);
    const at = own.search(new RegExp(` AS ${attribute}(?!\\d)`));
    const made = own.slice(Math.max(0, at - LONGEST_EXPRESSION), Math.max(0, at));
    const [, original] = /(?:\[|, )([\p{L}\d_]+#\d+)L?$/u.exec(made) ?? [];
    return original ? this.typeOf(original, renames + 1) : / as ([a-z_]+(?:\([\d,]+\))?)\)$/.exec(made)?.[1];
  }

  private read(): Map<string, PlanNode[]> {
    const scans = new Map<string, PlanNode[]>();
    for (const scan of this.plan.nodes) {
      if (scan.operator.kind !== "scan" || scan.section === "logical") continue;
      const text = scanText(this.plan, scan);
      for (const attribute of attributesIn(fieldOf(text, "Output") ?? text.slice(0, text.indexOf("]"))))
        if (!scans.get(attribute)?.push(scan)) scans.set(attribute, [scan]);
    }
    return scans;
  }
}

const MOST_RENAMES = 5;
const LONGEST_EXPRESSION = 200;

const ROW_BY_ROW = /Project|Filter/;
const PASSING: ReadonlySet<OperatorKind> = new Set(["adapter", "shuffle-read", "shuffle-stage", "exchange"]);

/** The scan that is all of a side, but for filters, projections and its shuffle. */
export function soleScanUnder(top: PlanNode | undefined): PlanNode | undefined {
  let node = top;
  while (node && (PASSING.has(node.operator.kind) || ROW_BY_ROW.test(node.name))) node = onlyInputOf(node);
  return node?.operator.kind === "scan" ? node : undefined;
}
