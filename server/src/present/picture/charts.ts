// The two sides' sizes and partitions, scaled for drawing. What is drawn for both has one scale.
import { SIDES, type Side } from "../../../../shared/src/joins";
import type { BarChart, Gauge, SideCharts } from "../../../../shared/src/picture";
import { canPreferHash } from "../../../../shared/src/selection";
import type { Settings } from "../../../../shared/src/settings";
import type { PartitionRun } from "../../read/annotations/stage-line";
import { isBounded, type Bounds } from "../../read/plan/statistics";
import type { JoinReport, SideReport, StageReport } from "../../report/model";
import { given } from "../../text/lists";
import { counted, formatBytes, formatCount } from "../../text/quantities";
import { nonEmptyText } from "../words/hints";
import { sideLabel } from "../words/names";
import { sizeText } from "../words/sizes";

const MOST_BARS = 200;
/** A limit further above the data than this factor would flatten the bars, and is left out. */
const REACH = 8;
/** Keeps a gauge's mark clear of its end. */
const HEADROOM = 1.1;

interface Limit {
  readonly label: string;
  readonly value: number;
}

/** What a gauge shows, before it has a scale. */
interface Reading {
  readonly caption: string;
  readonly bounds: Bounds;
  readonly limit: Limit | undefined;
  /** The most that there could be, where that is known. */
  readonly whole?: number;
}

const sizeLimit = (name: string, value: number): Limit => ({ label: `${name} limit, ${formatBytes(value)}`, value });

const localMapLimit = (settings: Settings): Limit | undefined =>
  canPreferHash(settings) ? sizeLimit("hash", settings.localMapThreshold) : undefined;

/** The largest of each `width` partitions in a row. */
function binned(runs: readonly PartitionRun[], partitions: number, width: number): number[] {
  const bins = new Array<number>(Math.ceil(partitions / width)).fill(0);
  let start = 0;
  for (const { bytes, count } of runs) {
    for (let bin = Math.floor(start / width); bin < bins.length && bin * width < start + count; bin++)
      bins[bin] = Math.max(bins[bin] ?? 0, bytes);
    start += count;
  }
  return bins;
}

function barCharts(join: JoinReport): (BarChart | null)[] {
  const stages = SIDES.map((side) => join[side].stage);
  const largest = Math.max(1, ...stages.map((stage) => (stage?.sizes ? stage.largest.max : 0)));
  const limitsOf = (stage: StageReport | undefined): Limit[] =>
    given(localMapLimit(join.settings), stage?.sizes && sizeLimit("skew", stage.sizes.skewedAbove)).filter(
      ({ value }) => value <= REACH * largest,
    );
  const top = Math.max(largest, ...stages.flatMap(limitsOf).map(({ value }) => value));
  return stages.map((stage) => {
    const { sizes, partitions } = stage ?? {};
    if (!sizes || !partitions) return null;
    const width = Math.ceil(partitions / MOST_BARS);
    const nameOf = (bin: number): string =>
      width === 1 ? `partition ${bin}` : `partitions from ${formatCount(bin * width)}`;
    return {
      caption: counted(partitions, "partition") + (width > 1 ? `; a bar is the largest of ${formatCount(width)}` : ""),
      top: formatBytes(top),
      bars: binned(sizes.runs, partitions, width).map((bytes, bin) => ({
        height: bytes / top,
        label: `${nameOf(bin)}: ${formatBytes(bytes)}`,
      })),
      thresholds: limitsOf(stage).map(({ label, value }) => ({ label, at: value / top })),
    };
  });
}

function sizeReading({ weighing, size }: SideReport): Reading | undefined {
  const { bytes, limit, isMeasured } = weighing;
  if (!isBounded(bytes) || size.basis === "placeholder") return undefined;
  const caption = `${isMeasured ? "Size" : "Estimate"}: ${sizeText(bytes)}`;
  return { caption, bounds: bytes, limit: limit < 0 ? undefined : sizeLimit("broadcast", limit) };
}

function nonEmptyReading({ stage }: SideReport, { settings, phase }: JoinReport): Reading | undefined {
  const text = stage && nonEmptyText(stage);
  if (!text || !stage.partitions || !stage.fullFrom || phase === "static") return undefined;
  const limit = { label: `AQE's limit for mostly empty, ${formatCount(stage.fullFrom)}`, value: stage.fullFrom };
  return {
    caption: `Non-empty partitions: ${text}`,
    bounds: stage.nonEmpty,
    limit: settings.ratio > 0 ? limit : undefined,
    whole: stage.partitions,
  };
}

function largestReading({ stage }: SideReport, { settings }: JoinReport): Reading | undefined {
  const limit = localMapLimit(settings);
  // The bound that follows from a stage's size alone is loose, and says something only beside a limit.
  if (!stage || stage.sizes || !isBounded(stage.largest) || !(stage.isLargestStated || limit)) return undefined;
  return { caption: `Largest partition: ${sizeText(stage.largest)}`, bounds: stage.largest, limit };
}

function onOneScale(readings: readonly (Reading | undefined)[]): (Gauge | undefined)[] {
  const ends = given(...readings).map(
    ({ whole, bounds, limit }) => whole ?? HEADROOM * Math.max(bounds.max, limit?.value ?? 0),
  );
  const share = (value: number): number => Math.min(1, value / Math.max(1, ...ends));
  return readings.map((reading) => {
    if (!reading) return undefined;
    const { caption, bounds, limit } = reading;
    const threshold = limit ? { label: limit.label, at: share(limit.value) } : null;
    return { caption, from: share(bounds.min), to: share(bounds.max), threshold };
  });
}

/** A side of which nothing is known has none. */
export function chartsOf(join: JoinReport): SideCharts[] {
  const bars = barCharts(join);
  const gauges = [sizeReading, nonEmptyReading, largestReading].map((read) =>
    onOneScale(SIDES.map((side) => read(join[side], join))),
  );
  const chartsOn = (side: Side, at: number): SideCharts => ({
    title: sideLabel(join, side),
    partitions: bars[at] ?? null,
    gauges: given(...gauges.map((pair) => pair[at])),
  });
  return SIDES.map(chartsOn).filter(({ partitions, gauges }) => partitions ?? gauges.length > 0);
}
