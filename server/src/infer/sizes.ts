// A side has several sizes. This says which one Spark compared, and which one we show.
import type { Side } from "../../../shared/src/joins";
import type { SettingName } from "../../../shared/src/settings";
import { isBounded, UNBOUNDED, type Bounds, type Statistics } from "../read/plan/statistics";
import type { JoinEvidence, SideEvidence } from "./evidence/joins";

export interface Weighing {
  readonly bytes: Bounds;
  readonly isMeasured: boolean;
  readonly limit: number;
  /** The setting that the limit came from. */
  readonly setting: SettingName;
}

/** The size that Spark compared, and with what. */
export function weigh(join: JoinEvidence, side: Side): Weighing {
  const { settings, stated, version } = join.environment;
  const { kind, size, estimate } = join[side];
  const isMeasured = (kind === "stage" || kind === "sized") && join.phase !== "static";
  const setting =
    isMeasured && stated.adaptiveThreshold !== undefined && version >= 302 ? "adaptiveThreshold" : "staticThreshold";
  return { bytes: isMeasured ? size.bytes : estimate.bytes, isMeasured, limit: settings[setting], setting };
}

export function fits(join: JoinEvidence, side: Side): boolean {
  const { bytes, limit } = weigh(join, side);
  return bytes.max <= limit;
}

export interface Size extends Pick<Statistics, "bytes" | "rows"> {
  /** `impossible`: measured, but it cannot be true. `placeholder`: Spark has no idea either. */
  readonly basis: "measured" | "hash-table" | "estimate" | "impossible" | "placeholder" | "unknown";
}

/** The best figure for what a side holds. Every sentence, table and chart that gives a side one size gives this one. */
export function sizeOf({ size, broadcast, estimate, stage }: SideEvidence): Size {
  const from = (basis: Size["basis"], { bytes, rows }: typeof size): Size => ({ basis, bytes, rows });
  if (isBounded(size.bytes) && !stage?.isImpossible) return from("measured", size);
  if (broadcast && isBounded(broadcast.statistics.bytes)) return from("hash-table", broadcast.statistics);
  if (isBounded(estimate.bytes) && !estimate.isPlaceholder)
    return { basis: "estimate", bytes: estimate.bytes, rows: UNBOUNDED };
  return from(stage?.isImpossible ? "impossible" : estimate.isPlaceholder ? "placeholder" : "unknown", size);
}
