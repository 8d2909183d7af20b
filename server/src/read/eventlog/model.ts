export type Bytes = AsyncIterable<Uint8Array>;

/** The input is no event log that we read. Its message names the cause. */
export class UnreadableLog extends Error {}

/** The bytes stop in the middle of a block, or stop making sense. What came before still counts. */
export class DamagedLog extends Error {}

/** A node of the `sparkPlanInfo` of an SQL event. */
export interface PlanInfo {
  readonly nodeName?: string;
  readonly simpleString?: string;
  readonly children?: readonly PlanInfo[];
  readonly metrics?: readonly { readonly name: string; readonly accumulatorId: number }[];
}

/** The fields that we read, of any event. */
export interface SparkEvent {
  readonly Event: string;
  readonly "Spark Version"?: string;
  readonly "Spark Properties"?: Readonly<Record<string, string>>;
  readonly Properties?: Readonly<Record<string, string>>;
  readonly "Stage Info"?: {
    readonly "Completion Time"?: number;
    readonly "Failure Reason"?: string;
    readonly Accumulables?: readonly {
      readonly ID: number;
      readonly Name?: string;
      readonly Value?: string | number;
    }[];
  };
  readonly executionId?: number;
  readonly description?: string;
  readonly time?: number;
  readonly physicalPlanDescription?: string;
  readonly sparkPlanInfo?: PlanInfo;
  readonly modifiedConfigs?: Readonly<Record<string, string>>;
  readonly accumUpdates?: readonly (readonly [id: number, value: number])[];
}
