// A side's partition sizes, or the bounds that are known of them, scaled for drawing.
import type { Side } from "../../../../shared/src/joins";
import type { BarChart, Gauge, SideCharts, Threshold } from "../../../../shared/src/picture";
import { canPreferHash } from "../../../../shared/src/selection";
import type { Settings } from "../../../../shared/src/settings";
import type { PartitionRun } from "../../read/annotations/stage-line";
import { isBounded, type Bounds } from "../../read/plan/statistics";
import type { JoinReport, SideReport, StageReport } from "../../report/model";
import { counted, formatBytes, formatCount } from "../../text/quantities";
import { capitalised } from "../../text/quote";
import { nonEmptyText } from "../words/hints";
import { tablesLabel } from "../words/names";
import { sizeText } from "../words/sizes";

const MOST_BARS = 200;
/** A threshold further above the data than this factor would flatten the bars. */
const REACH = 8;
const HEADROOM = 1.1;

interface Limit {
  readonly label: string;
  readonly value: number;
}

const sizeLimit = (name: string, value: number): Limit => ({ label: `${name} ${formatBytes(value)}`, value });

function localMapLimit(settings: Settings): Limit | undefined {
  return canPreferHash(settings) ? sizeLimit("hashed up to", settings.localMapThreshold) : undefined;
}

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

function barChart({ sizes, partitions, largest }: StageReport, settings: Settings): BarChart | null {
  if (!sizes || !partitions) return null;
  const width = Math.ceil(partitions / MOST_BARS);
  const limits = [localMapLimit(settings) ?? [], sizeLimit("skewed above", sizes.skewedAbove)].flat();
  const top = Math.max(
    1,
    largest.max,
    ...limits.map(({ value }) => value).filter((value) => value <= REACH * largest.max),
  );
  const nameOf = (bin: number): string =>
    width === 1 ? `partition ${bin}` : `partitions from ${formatCount(bin * width)}`;
  return {
    caption: counted(partitions, "partition") + (width > 1 ? `; a bar is the largest of ${formatCount(width)}` : ""),
    top: formatBytes(top),
    bars: binned(sizes.runs, partitions, width).map((bytes, bin) => ({
      height: bytes / top,
      label: `${nameOf(bin)}: ${formatBytes(bytes)}`,
    })),
    thresholds: limits.map(({ label, value }): Threshold => ({ label, at: value <= top ? value / top : null })),
  };
}

function gauge(caption: string, bounds: Bounds, limit: Limit | undefined, scale?: number): Gauge {
  const whole = scale ?? HEADROOM * Math.max(1, isBounded(bounds) ? bounds.max : 2 * bounds.min, limit?.value ?? 0);
  const share = (value: number): number => Math.min(1, value / whole);
  return {
    caption,
    from: share(bounds.min),
    to: share(bounds.max),
    threshold: limit ? { label: limit.label, at: share(limit.value) } : null,
  };
}

function sizeGauge({ weighing, size }: SideReport): Gauge[] {
  const { bytes, limit, isMeasured } = weighing;
  if (!isBounded(bytes) || size.basis === "placeholder") return [];
  const caption = `${isMeasured ? "size" : "estimate"}: ${sizeText(bytes)}`;
  return [gauge(caption, bytes, limit < 0 ? undefined : sizeLimit("broadcast up to", limit))];
}

function stageGauges(stage: StageReport, settings: Settings): Gauge[] {
  const { partitions, fullFrom: full, nonEmpty, largest, sizes } = stage;
  const gauges: Gauge[] = [];
  if (partitions && full) {
    const limit = settings.ratio > 0 ? { label: `mostly empty below ${formatCount(full)}`, value: full } : undefined;
    gauges.push(gauge(`non-empty partitions: ${nonEmptyText(stage) ?? "not printed"}`, nonEmpty, limit, partitions));
  }
  // The bound that follows from a stage's size alone is loose, and says something only beside a threshold.
  if (!sizes && isBounded(largest) && (stage.isLargestStated || localMapLimit(settings)))
    gauges.push(gauge(`largest partition: ${sizeText(largest)}`, largest, localMapLimit(settings)));
  return gauges;
}

/** Undefined where nothing is known of the side. */
export function chartsOf(join: JoinReport, side: Side): SideCharts | undefined {
  const { stage } = join[side];
  const { settings } = join;
  const gauges = [...sizeGauge(join[side]), ...(stage && join.phase !== "static" ? stageGauges(stage, settings) : [])];
  const tables = tablesLabel(join[side].tables);
  const title = capitalised(side) + (tables ? `: ${tables}` : "");
  return gauges.length ? { title, partitions: stage ? barChart(stage, settings) : null, gauges } : undefined;
}
