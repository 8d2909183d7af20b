// Gathers what one application's events say about its queries.
import { settingNamed, SETTINGS, type SettingName } from "../../../../shared/src/settings";
import { groupBy } from "../../text/group-by";
import { callersIn } from "./call-stack";
import type { EventSink } from "./events";
import {
  hasPlan,
  haveSameOperators,
  mayHaveJoin,
  planTextOf,
  settle,
  treeOf,
  type Execution,
  type Running,
} from "./execution";
import { failureIn } from "./failure";
import { asInteger, asList, asObject, asObjects, asText, isObject, type JsonObject } from "./json";
import type { Metrics } from "./measured-plan";
import { EXCHANGE_METRICS } from "./metric-names";
import type { SettingTexts, SkipReason } from "./model";
import { packer } from "./packed-text";
import { LINES_PROPERTY } from "./recorded-lines";
import { taskEndOf, type TaskEnd } from "./task-end";
import { TaskMetrics } from "./task-metrics";

/** Open-source Delta Lake has `spark.databricks.` keys too, but not the tags of a cluster. */
const VENDOR_KEYS = /^spark\.(databricks(?=\.clusterUsageTags\.)|dataproc)\./;
const STAGE_OF_TASK = /"Stage ID"\s*:\s*(\d+)/;
const STREAMING_BATCH = /^runId = .*\nbatch = /m;
/** AQE cancels the jobs that it no longer needs, in a query that goes on. */
const CANCELLED_JOB = /^Job \d+ cancelled/;

const RUN_TIME = "internal.metrics.executorRunTime";

type Id = number | undefined;

/** Only the settings that we read: the others may be secrets. */
function settingsAmong(properties: unknown): SettingTexts {
  const [all, settings]: [JsonObject, Partial<Record<SettingName, string>>] = [asObject(properties), {}];
  for (const key in all) {
    const name = settingNamed(key);
    const value = name && all[key];
    if (name && (typeof value === "string" || typeof value === "number" || typeof value === "boolean"))
      settings[name] = String(value);
  }
  return settings;
}

const withoutSessionSettings = (settings: SettingTexts): SettingTexts =>
  Object.fromEntries(
    Object.entries(settings).filter(([name]) => !SETTINGS[name as SettingName].key.startsWith("spark.sql.")),
  );

const executionIdOf = (jobOrStage: JsonObject): Id =>
  asInteger(asObject(jobOrStage.Properties)["spark.sql.execution.id"]);

export class Recorder implements EventSink {
  name: string | undefined;
  id: string | undefined;
  version: string | undefined;
  vendor: string | undefined;
  hasEnded = false;
  /** The application's own. Undefined where the log's first part is missing. */
  settings: SettingTexts | undefined;
  /** Those that may have a join. */
  readonly executions = new Map<Id, Execution>();
  readonly everyExecution: Execution[] = [];
  startTime: number | undefined;
  endTime: number | undefined;
  /** Of the stages that belong to no query. */
  otherTaskMs = 0;
  readonly metrics: Metrics = { totals: new Map(), onDriver: new Map() };
  readonly skipped = new Map<SkipReason, number>();
  /** Databricks numbers a log's parts inside them. */
  readonly rollovers: number[] = [];

  private readonly pack = packer();
  private readonly running = new Map<Id, Running>();
  /** Whose work each execution, job and stage does. An execution that is not kept works for the one around it. */
  private readonly owners = {
    execution: new Map<Id, Running>(),
    job: new Map<Id, Running>(),
    stage: new Map<Id, Running>(),
  };
  /** By the id of an execution that only wraps it. */
  private readonly wrapped = new Map<Id, Execution>();

  private readonly handlers: Readonly<Record<string, (event: JsonObject) => void>> = {
    SparkListenerLogStart: (event) => this.startLog(event),
    DBCEventLoggingListenerMetadata: (event) => this.startDatabricksLog(event),
    SparkListenerApplicationStart: (event) => this.startApplication(event),
    SparkListenerEnvironmentUpdate: (event) => this.updateEnvironment(event),
    SparkListenerApplicationEnd: (event) => this.endApplication(event),
    SparkListenerSQLExecutionStart: (event) => this.startExecution(event),
    SparkListenerSQLAdaptiveExecutionUpdate: (event) => this.updatePlan(event),
    SparkListenerSQLExecutionEnd: (event) => this.endExecution(event),
    SparkListenerJobStart: (event) => this.startJob(event),
    SparkListenerJobEnd: (event) => this.endJob(event),
    SparkListenerStageSubmitted: (event) => this.submitStage(event),
    SparkListenerTaskEnd: (event) => this.acceptTask(taskEndOf(event)),
    SparkListenerStageCompleted: (event) => this.completeStage(event),
    SparkListenerDriverAccumUpdates: (event) => this.updateDriverMetrics(event),
  };

  wants(name: string, opening: string): boolean {
    if (name === "SparkListenerTaskEnd") return this.owners.stage.has(Number(STAGE_OF_TASK.exec(opening)?.[1]));
    return Object.hasOwn(this.handlers, name);
  }

  accept(name: string, event: JsonObject): void {
    this.handlers[name]?.(event);
  }

  acceptTask(task: TaskEnd | undefined): void {
    if (task) this.owners.stage.get(task.stageId)?.tasks.endTask(task);
  }

  acceptNewPlan(executionId: number, read: () => JsonObject | undefined): void {
    const running = this.running.get(executionId);
    if (running) running.update = read;
  }

  skip(reason: SkipReason): void {
    this.skipped.set(reason, (this.skipped.get(reason) ?? 0) + 1);
  }

  /** Call it once the log has been read. */
  finish(): void {
    for (const running of this.running.values()) this.settle(running);
  }

  private startLog(event: JsonObject): void {
    this.version = asText(event["Spark Version"]);
  }

  private startDatabricksLog(event: JsonObject): void {
    this.startLog(event);
    this.vendor = "databricks";
    const rollover = asInteger(event["Rollover Number"]);
    if (rollover !== undefined) this.rollovers.push(rollover);
  }

  private startApplication(event: JsonObject): void {
    this.name = asText(event["App Name"]);
    this.startTime = asInteger(event.Timestamp);
    this.id = [event["App ID"], event["App Attempt ID"]].map(asText).filter(Boolean).join("_") || undefined;
  }

  private endApplication(event: JsonObject): void {
    this.hasEnded = true;
    this.endTime = asInteger(event.Timestamp);
  }

  private updateEnvironment({ "Spark Properties": properties }: JsonObject): void {
    if (!isObject(properties)) return this.skip("incomplete");
    this.settings = settingsAmong(properties);
    this.vendor ??= Object.keys(properties).flatMap((key) => VENDOR_KEYS.exec(key)?.[1] ?? [])[0];
  }

  /** Before 3.4 Spark logs no root, but the executions of a streaming batch share a description. */
  private rootOf({ rootExecutionId, description }: JsonObject): Running | undefined {
    if (rootExecutionId !== undefined) return this.owners.execution.get(asInteger(rootExecutionId));
    if (!STREAMING_BATCH.test(asText(description) ?? "")) return undefined;
    return [...this.running.values()].find(({ execution }) => execution.description === description);
  }

  private startExecution(event: JsonObject): void {
    const id = asInteger(event.executionId);
    const startTime = asInteger(event.time);
    if (id === undefined || startTime === undefined || !hasPlan(event)) return this.skip("incomplete");
    const root = this.rootOf(event);
    const hasJoin = mayHaveJoin(event);
    if (!hasJoin && root?.hasJoin) return void this.owners.execution.set(id, root);
    const execution: Execution = {
      id,
      description: asText(event.description) ?? "",
      callers: hasJoin ? callersIn(asText(event.details) ?? "") : [],
      startTime,
      settings: { ...this.settings, ...settingsAmong(event.modifiedConfigs) },
      stages: [],
      joins: [],
      code: [],
    };
    const tree = treeOf(event);
    const tasks = new TaskMetrics(hasJoin ? EXCHANGE_METRICS : []);
    const running = { execution, hasJoin, tasks, firstTree: tree, lastTree: tree, lastText: planTextOf(event) };
    // A streaming batch logs its plan twice, and the inner execution runs it.
    if (hasJoin && root && haveSameOperators(root, running)) {
      this.executions.delete(root.execution.id);
      this.wrapped.set(root.execution.id, execution);
    }
    if (hasJoin) this.executions.set(id, execution);
    this.everyExecution.push(execution);
    this.running.set(id, running);
    this.owners.execution.set(id, running);
  }

  private updatePlan(event: JsonObject): void {
    const running = this.running.get(asInteger(event.executionId));
    if (running && !hasPlan(event)) this.skip("incomplete");
    else if (running) running.update = () => event;
  }

  private settle(running: Running): void {
    const event = running.update?.();
    if (event && hasPlan(event)) [running.lastText, running.lastTree] = [planTextOf(event), treeOf(event)];
    else if (running.update) this.skip(event ? "incomplete" : "not-json");
    settle(running, this.metrics, this.pack);
  }

  private endExecution(event: JsonObject): void {
    const id = asInteger(event.executionId);
    const running = this.running.get(id);
    this.owners.execution.delete(id);
    if (!running) return;
    running.execution.endTime = asInteger(event.time);
    // Before 3.4 only a job logs its failure.
    const error = asText(event.errorMessage) ?? running.jobFailure;
    if (error) (this.wrapped.get(id) ?? running.execution).failure ??= failureIn(error);
    this.settle(running);
    this.running.delete(id);
    this.wrapped.delete(id);
    for (const owners of Object.values(this.owners))
      for (const [key, owner] of owners) if (owner === running) owners.delete(key);
  }

  private startJob(event: JsonObject): void {
    const id = executionIdOf(event);
    const owner = this.owners.execution.get(id);
    if (owner) this.owners.job.set(asInteger(event["Job ID"]), owner);
    if (owner) owner.recordedLines ??= asText(asObject(event.Properties)[LINES_PROPERTY]);
    // Before 3.3 a session's settings are logged only with its jobs.
    const execution = this.executions.get(id);
    if (!execution) return;
    const earlier = this.listsSession(event) ? withoutSessionSettings(execution.settings) : execution.settings;
    execution.settings = { ...earlier, ...settingsAmong(event.Properties) };
  }

  /** Spark copies all of a session's settings to a job, or none. Only that list shows a `spark.conf.unset`. */
  private listsSession(job: JsonObject): boolean {
    return this.vendor !== "databricks" && "spark.app.name" in asObject(job.Properties);
  }

  private endJob(event: JsonObject): void {
    const owner = this.owners.job.get(asInteger(event["Job ID"]));
    const message = asText(asObject(asObject(event["Job Result"]).Exception).Message);
    if (owner && message && !CANCELLED_JOB.test(message)) owner.jobFailure = message;
  }

  private submitStage(event: JsonObject): void {
    const owner = this.owners.execution.get(executionIdOf(event));
    if (!owner) return;
    const stage = asObject(event["Stage Info"]);
    this.owners.stage.set(asInteger(stage["Stage ID"]), owner);
    owner.tasks.startStage(stage);
  }

  private completeStage(event: JsonObject): void {
    const stage = asObject(event["Stage Info"]);
    const owner = this.owners.stage.get(asInteger(stage["Stage ID"]));
    const runTime = !owner && asObjects(stage.Accumulables).find(({ Name }) => Name === RUN_TIME);
    if (runTime) this.otherTaskMs += asInteger(runTime.Value) ?? 0;
    owner?.tasks.endStage(stage);
    if (!owner || stage["Failure Reason"]) return;
    const { totals } = this.metrics;
    for (const { ID, Value } of asObjects(stage.Accumulables)) {
      const id = asInteger(ID);
      const value = owner.tasks.total(id, Value);
      if (value === undefined) continue;
      // AQE planned again when the stage first finished.
      totals.set(id, { value, time: totals.get(id)?.time ?? asInteger(stage["Completion Time"]) });
    }
  }

  private updateDriverMetrics(event: JsonObject): void {
    const executionId = asInteger(event.executionId);
    if (!this.executions.has(executionId) && !this.running.has(executionId)) return;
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
