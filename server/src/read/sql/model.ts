// As much of a query as placing a hint needs.
import type { JoinType } from "../../../../shared/src/joins";
import type { Span } from "../../text/span";
import type { DottedName } from "./tokens";

/** `MERGE(a, b)` */
export interface HintCall extends Span {
  /** In upper case. */
  readonly name: string;
  readonly parameters: readonly DottedName[];
  readonly comment: HintComment;
}

export interface HintComment extends Span {
  readonly calls: HintCall[];
}

/** In lower case. */
export interface Vocabulary {
  readonly words: ReadonlySet<string>;
  /** The words that may name a column which the statement makes itself. */
  readonly aliases: ReadonlySet<string>;
  readonly hasStar: boolean;
  /** A template or a natural join lets it use names that it does not spell. */
  readonly isOpen: boolean;
}

/** A column that a `WHERE` compares with a constant, both in lower case. */
export interface Comparison {
  readonly column: string;
  readonly value: string;
}

/** A column that holds one string. The names are in lower case. */
export interface Tag {
  readonly table: string | undefined;
  readonly column: string | undefined;
  readonly value: string;
}

/** One that the script itself defines. */
export interface View {
  readonly definition: Statement;
  /** A plan then scans it by its name. */
  readonly isCached: boolean;
}

export interface Statement extends Span, Vocabulary {
  /** It writes or defines something, as `INSERT` does. */
  readonly isCommand: boolean;
  readonly selects: Select[];
  readonly joins: SqlJoin[];
  /** The definitions of the views that it names. */
  readonly views: Set<Statement>;
  result: Query | undefined;
}

export interface Cte {
  /** As the query spells it. */
  readonly name: string;
  /** For each use, the CTE that it stands in, if any. */
  readonly readers: (Cte | undefined)[];
}

export interface Select extends Span {
  /** The innermost that it stands in. */
  readonly cte: Cte | undefined;
  /** Undefined for joins in aliased parentheses, which have no `SELECT` to carry a hint. */
  readonly keywordEnd: number | undefined;
  readonly comments: readonly HintComment[];
  readonly statement: Statement;
  from: From | undefined;
  /** Set where it stands for a MERGE, whose source is `from`. */
  mergesInto?: Relation;
  readonly relations: Relation[];
  comparisons: readonly Comparison[];
  /** By the place of the column in its result. */
  tags: readonly (Tag | undefined)[];
  /** By its `WHERE`. */
  requiredTags: readonly Tag[];
}

/** The `SELECT`s of a query whose rows make up its result. */
export interface Query {
  readonly branches: readonly Select[];
  /** It opens with `WITH`. */
  readonly hasCtes?: boolean;
}

/** A table, a view, a CTE or a derived table in a `FROM`. */
export interface Relation {
  readonly kind: "relation";
  readonly select: Select;
  readonly table: DottedName | undefined;
  /** The table's own name in lower case, where the text shows it. */
  readonly tableName: string | undefined;
  readonly alias: DottedName | undefined;
  readonly body: Query | undefined;
  readonly isCte: boolean;
  readonly view: View | undefined;
  /** A MERGE's source that gets a place for a hint once a subquery encloses it. */
  readonly isEnclosable?: boolean;
}

export interface SqlJoin {
  readonly kind: "join";
  /** `subquery`: Spark makes this join from an `EXISTS` or `IN`. */
  readonly type: JoinType | "subquery";
  /** Its `JOIN`, its `EXISTS` or `IN`, or after a comma the first word of its right side. */
  readonly at: Span;
  /** Both sides and the condition. Undefined for a subquery's. */
  readonly span?: Span;
  readonly left: From;
  readonly right: From;
  /** The words, in lower case, of the clauses that can hold its keys. Undefined where they are not spelt out. */
  readonly keyWords: readonly ReadonlySet<string>[] | undefined;
}

export type From = Relation | SqlJoin;

export interface Script {
  /** The text that every span refers to. */
  readonly text: string;
  /** The source file that holds the text. Undefined for a query in the plan file itself. */
  readonly path: string | undefined;
  /** That file as it is typed, where the query stands in a string of another language. The offsets are the same. */
  readonly typed?: string;
  readonly statements: readonly Statement[];
  /** A `FROM` had more joins than are read. */
  readonly isCut: boolean;
  readonly selects: readonly Select[];
  readonly unions: readonly Query[];
  readonly joins: readonly SqlJoin[];
}
