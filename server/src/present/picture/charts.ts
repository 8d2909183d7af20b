// A side's partition sizes, or the bounds that are known of them, scaled for drawing.
import type { Side } from "../../../../shared/src/joins";
import type { BarChart, Gauge, SideCharts, Threshold } from "../../../../shared/src/picture";
import { canPreferHash } from "../../../../shared/src/selection";
import type { Settings } from "../../../../shared/src/settings";
import { skewLimit } from "../../../../shared/src/skew";
import type { Run } from "../../read/annotations/stage-line";
import { medianOf, type Stage } from "../../infer/evidence/stages";
import { isBounded, type Bounds } from "../../read/plan/statistics";
import { counted, formatBytes, formatCount } from "../../text/quantities";
import { capitalised } from "../../text/quote";
import { weigh } from "../../infer/verdict/weigh";
import type { Join } from "../../infer/verdict/model";
import { fewestThatIsFull, nonEmptyText } from "../words/hints";
import { sizeText, tablesLabel } from "../words/names";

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
function binned(runs: readonly Run[], partitions: number, width: number): number[] {
  const bins = new Array<number>(Math.ceil(partitions / width)).fill(0);
  let start = 0;
  for (const { bytes, count } of runs) {
    for (let bin = Math.floor(start / width); bin < bins.length && bin * width < start + count; bin++)
      bins[bin] = Math.max(bins[bin] ?? 0, bytes);
    start += count;
  }
  return bins;
}

function barChart({ runs, partitions, largest }: Stage, settings: Settings): BarChart | null {
  if (!runs || !partitions) return null;
  const width = Math.ceil(partitions / MOST_BARS);
  const limits = [
    localMapLimit(settings) ?? [],
    sizeLimit("skewed above", skewLimit(medianOf(runs, partitions), settings)),
  ].flat();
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
    bars: binned(runs, partitions, width).map((bytes, bin) => ({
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

function sizeGauge(join: Join, side: Side): Gauge[] {
  const { bytes, limit, isMeasured } = weigh(join, side);
  if (!isBounded(bytes) || (!isMeasured && join[side].estimate.isPlaceholder)) return [];
  const caption = `${isMeasured ? "size" : "estimate"}: ${sizeText(bytes)}`;
  return [gauge(caption, bytes, limit < 0 ? undefined : sizeLimit("broadcast up to", limit))];
}

function stageGauges(stage: Stage, settings: Settings): Gauge[] {
  const { partitions, nonEmpty, largest, runs } = stage;
  const gauges: Gauge[] = [];
  if (partitions) {
    const full = fewestThatIsFull(partitions, settings);
    const limit = settings.ratio > 0 ? { label: `mostly empty below ${formatCount(full)}`, value: full } : undefined;
    gauges.push(gauge(`non-empty partitions: ${nonEmptyText(stage) ?? "not printed"}`, nonEmpty, limit, partitions));
  }
  // The bound that follows from a stage's size alone is loose, and says something only beside a threshold.
  if (!runs && isBounded(largest) && (stage.stated.maxPartitionBytes ?? localMapLimit(settings)))
    gauges.push(gauge(`largest partition: ${sizeText(largest)}`, largest, localMapLimit(settings)));
  return gauges;
}

/** Undefined where nothing is known of the side. */
export function chartsOf(join: Join, side: Side): SideCharts | undefined {
  const { stage, sources } = join[side];
  const { settings } = join.environment;
  const gauges = [...sizeGauge(join, side), ...(stage && join.phase !== "static" ? stageGauges(stage, settings) : [])];
  const tables = tablesLabel(sources);
  const title = capitalised(side) + (tables ? `: ${tables}` : "");
  return gauges.length ? { title, partitions: stage ? barChart(stage, settings) : null, gauges } : undefined;
}
