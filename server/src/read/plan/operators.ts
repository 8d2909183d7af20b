import type { Strategy } from "../../../../shared/src/joins";

export type OperatorKind =
  | "join"
  | "logical-join"
  | "adaptive"
  | "shuffle-stage"
  | "broadcast-stage"
  | "cache-stage"
  | "exchange"
  | "broadcast-exchange"
  | "reused-exchange"
  | "shuffle-read"
  /** Hands its rows on unchanged, so the side's stage may lie below it. */
  | "adapter"
  | "aggregate"
  | "window"
  | "scan"
  | "union"
  | "empty"
  | "alias"
  | "repartition"
  /** Known, and of no consequence for a join. */
  | "plain"
  | "unknown";

export interface Operator {
  readonly kind: OperatorKind;
  readonly strategy: Strategy;
  /** The vendor's engine that the name belongs to. */
  readonly engine: string | undefined;
}

/** Names as they stand once a vendor's prefix and suffix are off. */
const ROWS: readonly (readonly [OperatorKind, string, Strategy?])[] = [
  ["join", "SortMergeJoin", "sort-merge"],
  ["join", "BroadcastHashJoin BroadcastJoin", "broadcast-hash"],
  ["join", "ShuffledHashJoin HashJoin ShuffledSymmetricHashJoin ShuffledAsymmetricHashJoin", "shuffled-hash"],
  ["join", "BroadcastNestedLoopJoin", "broadcast-nested-loop"],
  ["join", "CartesianProduct", "cartesian"],
  ["logical-join", "Join LateralJoin AsOfJoin DomainJoin"],
  ["adaptive", "AdaptiveSparkPlan"],
  ["shuffle-stage", "ShuffleQueryStage"],
  ["broadcast-stage", "BroadcastQueryStage"],
  ["cache-stage", "TableCacheQueryStage"],
  ["exchange", "Exchange ShuffleExchange ColumnarExchange ShuffleMapStage ShuffleExchangeSink"],
  ["broadcast-exchange", "BroadcastExchange ColumnarBroadcastExchange"],
  ["reused-exchange", "ReusedExchange"],
  ["shuffle-read", "AQEShuffleRead CustomShuffleReader"],
  ["adapter", "Sort WholeStageCodegen InputAdapter InputIterator ColumnarToRow RowToColumnar RowToVeloxColumnar"],
  [
    "adapter",
    "RowToCHNativeColumnar SparkColumnarToColumnar SparkRowToColumnar ConvertToNative SinkPlaceHolder Adapter",
  ],
  ["adapter", "ShuffleExchangeSource ShuffleCoalesce CoalesceBatches ResizeBatches ResultStage"],
  [
    "aggregate",
    "HashAggregate ObjectHashAggregate SortAggregate RegularHashAggregate FlushableHashAggregate Agg GroupingAgg",
  ],
  ["window", "Window WindowGroupLimit RunningWindowFunction FlatMapGroupsInPandas MapGroups CoGroup"],
  [
    "scan",
    "Scan FileScan BatchScan NativeScan FileSourceScan ParquetScan HiveTableScan InMemoryTableScan LocalTableScan Range",
  ],
  ["scan", "Relation RelationV2 HiveTableRelation UnresolvedRelation LogicalRDD LocalRelation"],
  ["union", "Union"],
  ["empty", "EmptyRelation"],
  ["alias", "SubqueryAlias"],
  ["repartition", "RepartitionByExpression"],
  [
    "plain",
    "Project Filter Aggregate Expand Generate Coalesce CollectLimit GlobalLimit LocalLimit TakeOrderedAndProject",
  ],
  [
    "plain",
    "ResultQueryStage Execute WriteFiles AppendData OverwriteByExpression CommandResult InMemoryRelation WithCTE",
  ],
  ["plain", "Subquery ReusedSubquery SubqueryBroadcast ResolvedHint UnresolvedHint SerializeFromObject"],
  ["plain", "ReplaceData WriteDelta MergeRows"],
];

const VENDORS: readonly (readonly [engine: string, affix: RegExp])[] = [
  ["Databricks Photon", /^Photon/],
  ["RAPIDS", /^Gpu/],
  ["Comet", /^Comet/],
  ["Auron", /^Native(?!Scan)/],
  ["Gluten", /^(Velox|CH(?=[A-Z]))|(Exec)?Transformer$|^Columnar(?=CartesianProduct)/g],
];

const BY_BASE_NAME: ReadonlyMap<string, Operator> = new Map(
  ROWS.flatMap(([kind, names, strategy = "unknown"]) =>
    names.split(" ").map((name) => [name, { kind, strategy, engine: undefined }] as const),
  ),
);

export function operatorNamed(name: string): Operator {
  const listed = BY_BASE_NAME.get(name);
  if (listed) return listed;
  const [engine, affix] = VENDORS.find(([, pattern]) => name.search(pattern) >= 0) ?? [];
  const base = (affix ? name.replace(affix, "") : name).replace(/Exec$/, "");
  const row = BY_BASE_NAME.get(base);
  const kind = row?.kind ?? (/[a-z]Join$/.test(base) ? "join" : /[a-z]Scan$/.test(base) ? "scan" : "unknown");
  return { kind, strategy: row?.strategy ?? "unknown", engine };
}

export const isJoin = ({ kind }: Operator): boolean => kind === "join" || kind === "logical-join";

export const isExchange = ({ kind }: Operator): boolean => kind === "exchange" || kind === "broadcast-exchange";

export const isStage = ({ kind }: Operator): boolean =>
  kind === "shuffle-stage" || kind === "broadcast-stage" || kind === "cache-stage";
