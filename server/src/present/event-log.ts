// The words for what a log lacks, and for why one is not read.
import { MiB } from "../../../shared/src/setting-values";
import { MAX_EVENT_SIZE } from "../read/eventlog/events";
import type { Damage, Notice, Query, Refusal, SkipReason } from "../read/eventlog/model";
import { counted } from "../text/quantities";
import { shortened } from "../text/quote";

export const NO_LOG = "It holds no event log.";
export const UNFINISHED_QUERY = "This query had not finished where the log ends.";

export const REFUSALS: Readonly<Record<Refusal, string>> = {
  empty: "It is empty. Spark may not have flushed its first events yet.",
  lzf: "It is compressed with lzf, which Joinsight does not read. Set spark.eventLog.compression.codec to zstd, lz4 or snappy.",
  "not-an-event-log": 'It is not a Spark event log: it does not start with {"Event":…}.',
};

const SKIPPED_AS: Readonly<Record<SkipReason, string>> = {
  "too-large": `larger than ${MAX_EVENT_SIZE / MiB} MiB`,
  "not-json": "damaged",
  incomplete: "incomplete",
};

const damageText = (damage: Damage): string =>
  damage.kind === "cut-off" ? "it is cut off" : `its ${damage.codec} data is damaged`;

export function noticeText(notice: Notice): string {
  switch (notice.kind) {
    case "read-in-part":
      return `The log was read only in part: ${damageText(notice.damage)}.`;
    case "start-missing":
      return "The log's start is missing, and with it the application's settings.";
    case "events-skipped":
      return `Left out as ${SKIPPED_AS[notice.reason]}: ${counted(notice.count, "event")}.`;
    case "end-missing":
      return "The log has no end: it is cut off, or the application is still running.";
  }
}

/** Enough to tell queries apart; Spark may log a whole statement here. */
const LONGEST_DESCRIPTION = 200;

export const queryTitle = ({ description }: Query): string =>
  shortened(description.replace(/\s+/g, " ").trim(), LONGEST_DESCRIPTION);
