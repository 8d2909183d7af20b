// Where V8's defaults, made for a long-lived page, do not suit reading one large log.
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { MiB } from "../../../../shared/src/setting-values";

/** Below this, the extra collections cost time and save little. */
const SMALL_HEAP = 32 * MiB;

/** A long log makes much garbage and keeps little, and V8 would let the heap grow fourfold between collections. */
export function restrainLargeHeap(): void {
  if (getHeapStatistics().used_heap_size > SMALL_HEAP) setFlagsFromString("--heap-growing-percent=15");
}

/** About five times the default, by Node's major version. V8 complains of a flag that it lacks, so others get none. */
const LATER_OPTIMISING: Readonly<Record<number, string>> = {
  20: "--interrupt-budget=600000",
  22: "--invocation-count-for-turbofan=15000",
  24: "--invocation-count-for-turbofan=15000",
};

/** A quarter of a short command's CPU time would go to optimising functions that have all but finished their work. */
export function optimiseOnlyHotCode(): void {
  const flag = LATER_OPTIMISING[parseInt(process.versions.node)];
  if (flag) setFlagsFromString(flag);
}
