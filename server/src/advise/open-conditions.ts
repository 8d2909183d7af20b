// What would decide a side whose hint is still open.
import type { RuleHint, Side } from "../../../shared/src/joins";
import { canPreferHash } from "../../../shared/src/selection";
import { emptySideFor } from "../infer/emptiness";
import { isDemoting, type JudgedJoin } from "../infer/verdict/model";
import { given } from "../text/lists";

export type OpenCondition = Readonly<
  | { kind: "demoted"; ifEmpty: Side; unlessEmptyItself: boolean }
  | { kind: "hashed"; largestPartition: number | undefined }
>;

const hashes = (hint: RuleHint): boolean => hint === "SHUFFLE_HASH" || hint === "PREFER_SHUFFLE_HASH";

export function openConditionsOn(join: JudgedJoin, side: Side): OpenCondition[] {
  const { possible, mostlyEmpty } = join.verdict[side];
  const { settings } = join.environment;
  const splits = (test: (hint: RuleHint) => boolean): boolean => possible.some(test) && !possible.every(test);
  const ifEmpty = splits(isDemoting) && emptySideFor(join, side);
  return given<(OpenCondition | false | undefined)[]>(
    ifEmpty && { kind: "demoted", ifEmpty, unlessEmptyItself: ifEmpty !== side && mostlyEmpty !== false },
    splits(hashes) && {
      kind: "hashed",
      largestPartition: canPreferHash(settings) ? settings.localMapThreshold : undefined,
    },
  );
}
