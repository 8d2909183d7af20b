// Gathers what one application's events say about its queries.
import { settingNamed } from "../../../../shared/src/settings";
import { groupBy } from "../../text/group-by";
import type { EventSink } from "./events";
import { asInteger, asList, asObject, asObjects, asText, isObject, type JsonObject } from "./json";
import type { SettingTexts, SkipReason } from "./model";
import { EXCHANGE_METRICS, stagesIn, type LoggedStage, type Metrics } from "./stage-metrics";

export interface Execution {
  readonly id: number;
  readonly description: string;
  readonly startTime: number;
  endTime: number | undefined;
  settings: SettingTexts;
  plan: string;
  stages: readonly LoggedStage[];
}

const MAY_HAVE_JOIN = /Join|CartesianProduct/;
const VENDOR_KEYS = /^spark\.(databricks|dataproc)\./;

/** Only the settings that we read: the others may be secrets. */
function settingsAmong(properties: unknown): SettingTexts {
  return Object.fromEntries(
    Object.entries(asObject(properties)).flatMap(([key, value]) => {
      const name = settingNamed(key);
      const isScalar = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
      return name && isScalar ? [[name, String(value)]] : [];
    }),
  );
}

export class Recorder implements EventSink {
  version: string | undefined;
  vendor: string | undefined;
  hasEnded = false;
  /** The application's own. Undefined where the log's first part is missing. */
  settings: SettingTexts | undefined;
  readonly executions = new Map<number | undefined, Execution>();
  readonly metrics: Metrics = { totals: new Map(), onDriver: new Map() };
  readonly skipped = new Map<SkipReason, number>();

  private readonly handlers: Readonly<Record<string, (event: JsonObject) => void>> = {
    SparkListenerLogStart: (event) => this.startLog(event),
    DBCEventLoggingListenerMetadata: (event) => this.startLog(event),
    SparkListenerEnvironmentUpdate: (event) => this.updateEnvironment(event),
    SparkListenerApplicationEnd: () => (this.hasEnded = true),
    SparkListenerSQLExecutionStart: (event) => this.startExecution(event),
    SparkListenerSQLAdaptiveExecutionUpdate: (event) => this.updatePlan(event),
    SparkListenerSQLExecutionEnd: (event) => this.endExecution(event),
    SparkListenerJobStart: (event) => this.startJob(event),
    SparkListenerStageCompleted: (event) => this.completeStage(event),
    SparkListenerDriverAccumUpdates: (event) => this.updateDriverMetrics(event),
  };

  wants(name: string): boolean {
    return Object.hasOwn(this.handlers, name);
  }

  accept(name: string, event: JsonObject): void {
    this.handlers[name]?.(event);
  }

  skip(reason: SkipReason): void {
    this.skipped.set(reason, (this.skipped.get(reason) ?? 0) + 1);
  }

  private executionWith(id: unknown): Execution | undefined {
    return this.executions.get(asInteger(id));
  }

  private startLog(event: JsonObject): void {
    this.version = asText(event["Spark Version"]);
  }

  private updateEnvironment({ "Spark Properties": properties }: JsonObject): void {
    if (!isObject(properties)) return this.skip("incomplete");
    this.settings = settingsAmong(properties);
    this.vendor = Object.keys(properties).flatMap((key) => VENDOR_KEYS.exec(key)?.[1] ?? [])[0];
  }

  private startExecution(event: JsonObject): void {
    const id = asInteger(event.executionId);
    const startTime = asInteger(event.time);
    const plan = asText(event.physicalPlanDescription);
    if (id === undefined || startTime === undefined || plan === undefined) return this.skip("incomplete");
    if (!MAY_HAVE_JOIN.test(plan)) return;
    this.executions.set(id, {
      id,
      description: asText(event.description) ?? "",
      startTime,
      endTime: undefined,
      settings: { ...this.settings, ...settingsAmong(event.modifiedConfigs) },
      plan,
      stages: stagesIn(asObject(event.sparkPlanInfo)),
    });
  }

  private updatePlan(event: JsonObject): void {
    const execution = this.executionWith(event.executionId);
    if (!execution) return;
    const plan = asText(event.physicalPlanDescription);
    if (!plan) return this.skip("incomplete");
    execution.plan = plan;
    execution.stages = stagesIn(asObject(event.sparkPlanInfo));
  }

  private endExecution(event: JsonObject): void {
    const execution = this.executionWith(event.executionId);
    if (execution) execution.endTime = asInteger(event.time);
  }

  /** Before 3.3 a session's settings are logged only with its jobs. */
  private startJob({ Properties: properties }: JsonObject): void {
    const execution = this.executionWith(asObject(properties)["spark.sql.execution.id"]);
    if (execution) execution.settings = { ...execution.settings, ...settingsAmong(properties) };
  }

  private completeStage(event: JsonObject): void {
    const stage = asObject(event["Stage Info"]);
    if (stage["Failure Reason"]) return;
    const time = asInteger(stage["Completion Time"]);
    for (const { ID, Name, Value } of asObjects(stage.Accumulables)) {
      if (!EXCHANGE_METRICS.includes(asText(Name) ?? "")) continue;
      const [id, value] = [asInteger(ID), asInteger(Value)];
      if (id !== undefined && value !== undefined) this.metrics.totals.set(id, { value, time });
    }
  }

  private updateDriverMetrics(event: JsonObject): void {
    if (!this.executionWith(event.executionId)) return;
    const updates = asList(event.accumUpdates).flatMap((pair) => {
      const [id, value] = asList(pair).map(asInteger);
      return id === undefined || value === undefined ? [] : [{ id, value }];
    });
    for (const [id, own] of groupBy(updates, (update) => update.id)) {
      this.metrics.onDriver.set(id, {
        largest: own.reduce((largest, { value }) => Math.max(largest, value), 0),
        aboveZero: own.filter(({ value }) => value > 0).length,
      });
    }
  }
}
