// The Spark that ran a plan: its version, its settings and its engine, stated or evident from the text.
import { resolveSettings, type SettingName, type Settings, type StatedSettings } from "../../../../shared/src/settings";
import { DEFAULT_VERSION, type SparkVersion } from "../../../../shared/src/version";
import type { Assignment } from "../../read/annotations/assignments";
import type { PlanAnnotations } from "../../read/annotations/ownership";
import { argumentsOf, detailOf, inlineText } from "../../read/plan/details";
import type { Plan, PlanNode } from "../../read/plan/model";
import type { Options } from "../options";

export interface Environment {
  readonly version: SparkVersion;
  /** Other versions that could have printed this plan and would plan differently. Empty when the version is stated. */
  readonly otherVersions: readonly SparkVersion[];
  readonly isVersionStated: boolean;
  readonly stated: StatedSettings;
  readonly settings: Settings;
  /** A vendor's engine, which may choose joins its own way. */
  readonly engine: string | undefined;
  /** The settings that the user wants to try. */
  readonly whatIf: readonly Assignment[];
  readonly maxBuildSize: number;
}

const CHARS_SEARCHED = 100;

function evidentVersions(plan: Plan, engine: string | undefined): readonly [SparkVersion, ...SparkVersion[]] {
  const first = (test: (node: PlanNode) => boolean): PlanNode | undefined => plan.nodes.find(test);
  if (first(({ name }) => name === "CustomShuffleReader")) return [301];
  const prints = (name: string, form: RegExp): boolean =>
    !engine &&
    plan.nodes.some((node) => node.name === name && form.test(inlineText(plan, node).slice(-CHARS_SEARCHED)));
  const spreadsNulls = (node: PlanNode): boolean =>
    node.name === "Exchange" && argumentsOf(plan, node).startsWith("nullaware");
  if (first((node) => node.name === "SortMergeAsOfJoin" || spreadsNulls(node))) return [403];
  if (prints("BroadcastHashJoin", /, (true|false), (true|false)$/) || prints("AQEShuffleRead", /^ \(\d+\), \w/))
    return [403, 402];
  if (!engine?.startsWith("Databricks") && first(({ name }) => name === "ResultQueryStage" || name === "EmptyRelation"))
    return [400, 403];
  const stage = first(({ operator }) => operator.kind === "shuffle-stage");
  if (stage && inlineText(plan, stage).includes("Statistics(")) return [DEFAULT_VERSION, 303];
  if (stage?.section === "final" && detailOf(plan, stage)) return [302, 301];
  const exchange = first(({ name }) => name === "Exchange");
  const printed = exchange && !first(({ operator }) => operator.kind === "adaptive") ? argumentsOf(plan, exchange) : "";
  return !stage && /partitioning\(.*\d\)$/.test(printed.slice(0, 2000)) ? [204] : [DEFAULT_VERSION, 303, 302];
}

function engineOf(plan: Plan): string | undefined {
  const named = plan.nodes.find(({ operator }) => operator.engine)?.operator.engine;
  if (named) return named;
  const sample = plan.nodes.find(({ operator }) => operator.kind === "shuffle-stage");
  const isDatabricks =
    (sample && /isRuntime=|ColumnStat:/.test(inlineText(plan, sample) + argumentsOf(plan, sample))) ||
    plan.nodes.some(({ name }) => name === "RunningWindowFunction");
  return isDatabricks ? "Databricks" : undefined;
}

export function environmentOf(
  { plan, release, settings: assignments, whatIf }: PlanAnnotations,
  options: Options,
): Environment {
  const stated: Partial<Record<SettingName, number>> = { ...options.settings };
  for (const { name, value } of Object.values(assignments)) stated[name] = value;
  const engine = engineOf(plan) ?? release?.vendor;
  const statedVersion = release?.version ?? options.version;
  const [version, ...otherVersions] = statedVersion ? [statedVersion] : evidentVersions(plan, engine);
  return {
    version,
    otherVersions,
    isVersionStated: statedVersion !== undefined,
    stated,
    settings: resolveSettings(stated, version),
    engine,
    whatIf,
    maxBuildSize: options.maxBuildSize,
  };
}
