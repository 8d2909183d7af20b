// What one application's events say about its queries.
import { settingNamed } from "../../../../shared/src/settings";
import type { EventSink } from "./events";
import type { SparkEvent } from "./model";
import { EXCHANGE_METRICS, stagesIn, type LoggedStage, type Metrics } from "./stage-metrics";

export interface Execution {
  readonly id: number;
  readonly description: string;
  readonly startTime: number;
  endTime: number | undefined;
  /** Only those that we read. */
  settings: Record<string, string>;
  plan: string;
  stages: readonly LoggedStage[];
}

const MAY_HAVE_JOIN = /Join|CartesianProduct/;
const VENDOR_KEYS = /^spark\.(databricks|dataproc)\./;

const ours = (properties: Readonly<Record<string, string>> = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(properties).filter(([key]) => settingNamed(key)));

export class Application implements EventSink {
  version: string | undefined;
  vendor: string | undefined;
  hasEnded = false;
  /** False where the log's first part is missing. */
  listsSettings = false;
  readonly executions = new Map<number | undefined, Execution>();
  readonly metrics: Metrics = { totals: new Map(), onDriver: new Map() };
  readonly skipped = new Map<string, number>();
  private properties: Record<string, string> = {};

  private readonly handlers: Readonly<Record<string, (event: SparkEvent) => void>> = {
    SparkListenerLogStart: (event) => (this.version = event["Spark Version"]),
    DBCEventLoggingListenerMetadata: (event) => (this.version = event["Spark Version"]),
    SparkListenerEnvironmentUpdate: ({ "Spark Properties": properties = {} }) => {
      this.listsSettings = true;
      this.properties = ours(properties);
      this.vendor = Object.keys(properties).flatMap((key) => VENDOR_KEYS.exec(key)?.[1] ?? [])[0];
    },
    SparkListenerApplicationEnd: () => (this.hasEnded = true),
    SparkListenerSQLExecutionStart: (event) => {
      const { executionId: id = 0, description = "", time = 0, physicalPlanDescription = "" } = event;
      if (!MAY_HAVE_JOIN.test(physicalPlanDescription)) return;
      const settings = { ...this.properties, ...ours(event.modifiedConfigs) };
      this.executions.set(id, { id, description, startTime: time, endTime: undefined, settings, plan: "", stages: [] });
      this.updatePlan(event);
    },
    SparkListenerSQLAdaptiveExecutionUpdate: (event) => this.updatePlan(event),
    SparkListenerSQLExecutionEnd: ({ executionId, time }) => {
      const execution = this.executions.get(executionId);
      if (execution) execution.endTime = time;
    },
    // Before 3.3 a session's settings are logged only with its jobs.
    SparkListenerJobStart: ({ Properties: properties = {} }) => {
      const execution = this.executions.get(Number(properties["spark.sql.execution.id"]));
      if (execution) execution.settings = { ...execution.settings, ...ours(properties) };
    },
    SparkListenerStageCompleted: ({ "Stage Info": stage }) => {
      for (const { ID, Name = "", Value } of stage?.["Failure Reason"] ? [] : (stage?.Accumulables ?? [])) {
        if (EXCHANGE_METRICS.includes(Name))
          this.metrics.totals.set(ID, { value: Number(Value), time: stage?.["Completion Time"] });
      }
    },
    SparkListenerDriverAccumUpdates: ({ executionId, accumUpdates = [] }) => {
      const { onDriver } = this.metrics;
      if (!this.executions.has(executionId)) return;
      for (const [id] of accumUpdates) onDriver.set(id, { largest: 0, aboveZero: 0 });
      for (const [id, value] of accumUpdates) {
        const { largest = 0, aboveZero = 0 } = onDriver.get(id) ?? {};
        onDriver.set(id, { largest: Math.max(largest, value), aboveZero: aboveZero + Number(value > 0) });
      }
    },
  };

  wants(name: string): boolean {
    return Object.hasOwn(this.handlers, name);
  }

  accept(name: string, event: SparkEvent): void {
    this.handlers[name]?.(event);
  }

  skip(reason: string): void {
    this.skipped.set(reason, (this.skipped.get(reason) ?? 0) + 1);
  }

  private updatePlan({ executionId, physicalPlanDescription, sparkPlanInfo }: SparkEvent): void {
    const execution = this.executions.get(executionId);
    if (!execution || !physicalPlanDescription) return;
    execution.plan = physicalPlanDescription;
    execution.stages = sparkPlanInfo ? stagesIn(sparkPlanInfo) : [];
  }
}
