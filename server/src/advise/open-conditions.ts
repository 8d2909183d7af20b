// What would decide a side whose hint is still open.
import { canHash, type RuleHint, type Side } from "../../../shared/src/joins";
import { canPreferHash } from "../../../shared/src/selection";
import { CONVERSION_SINCE } from "../../../shared/src/version";
import { emptySideFor } from "../infer/emptiness";
import { isDemoting, type JudgedJoin } from "../infer/verdict/model";
import { given } from "../text/lists";

export type OpenCondition = Readonly<
  | { kind: "demoted"; ifEmpty: Side; unlessEmptyItself: boolean }
  | { kind: "hashed"; largestPartition: number | undefined }
>;

const hashes = (hint: RuleHint): boolean => hint === "SHUFFLE_HASH" || hint === "PREFER_SHUFFLE_HASH";

export function openConditionsOn(join: JudgedJoin, side: Side): OpenCondition[] {
  const { possible, mostlyEmpty, allSmall } = join.verdict[side];
  const { settings } = join.environment;
  const splits = (test: (hint: RuleHint) => boolean): boolean => possible.some(test) && !possible.every(test);
  const {
    type,
    keys,
    environment: { version },
  } = join;
  const isOpen = join.phase !== "static" && allSmall === undefined && join[side].stage && canPreferHash(settings);
  const mayBeConverted =
    version >= CONVERSION_SINCE && isOpen && type && keys === "equality" && canHash({ type, keys, version }, side);
  const ifEmpty = splits(isDemoting) && emptySideFor(join, side);
  return given<(OpenCondition | false | undefined)[]>(
    ifEmpty && { kind: "demoted", ifEmpty, unlessEmptyItself: ifEmpty !== side && mostlyEmpty !== false },
    (splits(hashes) || mayBeConverted === true) && {
      kind: "hashed",
      largestPartition: canPreferHash(settings) ? settings.localMapThreshold : undefined,
    },
  );
}
