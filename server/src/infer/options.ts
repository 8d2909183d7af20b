import { MiB } from "../../../shared/src/setting-values";
import type { StatedSettings } from "../../../shared/src/settings";
import type { SparkVersion } from "../../../shared/src/version";

/** What holds for a file unless the file says otherwise. */
export interface Options {
  readonly version: SparkVersion | undefined;
  readonly settings: StatedSettings;
  /** No fix builds a hash table from more bytes than this. */
  readonly maxBuildSize: number;
  readonly disabledFindings: ReadonlySet<string>;
}

export const DEFAULT_OPTIONS: Options = {
  version: undefined,
  settings: {},
  maxBuildSize: 512 * MiB,
  disabledFindings: new Set(),
};
