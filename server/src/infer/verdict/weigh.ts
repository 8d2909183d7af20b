import type { Side } from "../../../../shared/src/joins";
import type { SettingName } from "../../../../shared/src/settings";
import type { Bounds } from "../../read/plan/statistics";
import type { Join } from "./model";

interface Weighing {
  readonly bytes: Bounds;
  readonly isMeasured: boolean;
  readonly limit: number;
  /** The setting that the limit came from. */
  readonly setting: SettingName;
}

/** The size that Spark compared, and with what. */
export function weigh(join: Join, side: Side): Weighing {
  const { settings, stated, version } = join.environment;
  const { kind, size, estimate } = join[side];
  const isMeasured = (kind === "stage" || kind === "sized") && join.phase !== "static";
  const setting =
    isMeasured && stated.adaptiveThreshold !== undefined && version >= 302 ? "adaptiveThreshold" : "staticThreshold";
  return { bytes: isMeasured ? size.bytes : estimate.bytes, isMeasured, limit: settings[setting], setting };
}

export function fits(join: Join, side: Side): boolean {
  const { bytes, limit } = weigh(join, side);
  return bytes.max <= limit;
}
