// Logs that were put end to end each number their queries from 0, so each application needs a recorder of its own.
import type { EventSink } from "./events";
import { asText, type JsonObject } from "./json";
import type { SkipReason } from "./model";
import { Recorder } from "./recorder";
import type { TaskEnd } from "./task-end";

export class Applications implements EventSink {
  private current = new Recorder();
  readonly recorders = [this.current];
  private appId: string | undefined;

  wants(name: string, opening: string): boolean {
    return this.current.wants(name, opening);
  }

  accept(name: string, event: JsonObject): void {
    if (this.startsAnother(name, event)) {
      this.current = new Recorder();
      this.recorders.push(this.current);
      this.appId = undefined;
    }
    if (name === "SparkListenerApplicationStart") this.appId = asText(event["App ID"]);
    this.current.accept(name, event);
  }

  acceptTask(task: TaskEnd): void {
    this.current.acceptTask(task);
  }

  acceptNewPlan(executionId: number, read: () => JsonObject | undefined): void {
    this.current.acceptNewPlan(executionId, read);
  }

  skip(reason: SkipReason): void {
    this.current.skip(reason);
  }

  /** After a log that is cut off in mid-line, the next one's first event is lost with that line. */
  private startsAnother(name: string, event: JsonObject): boolean {
    const { hasEnded, settings } = this.current;
    if (name === "SparkListenerLogStart") return hasEnded || settings !== undefined;
    if (name === "DBCEventLoggingListenerMetadata") return hasEnded && event["Rollover Number"] === 0;
    return name === "SparkListenerApplicationStart" && this.appId !== undefined && this.appId !== event["App ID"];
  }
}
