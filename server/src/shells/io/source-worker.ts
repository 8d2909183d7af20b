// Reads or searches much code on a thread of its own, so that the language server keeps answering.
import { parentPort, workerData } from "node:worker_threads";
import type { SourceSearch } from "../../../../shared/src/protocol";
import { readProgram, type Program, type SourceFile } from "../../api";
import { readerOf, type OpenTexts } from "./editor-files";
import { readSources, type Links } from "./find-sources";
import { searchSources, type SearchRequest } from "./search-sources";

export interface Code {
  readonly sources: readonly SourceFile[];
  readonly program: Program;
}

export type SourceJob = { readonly open: OpenTexts } & ({ readonly links: Links } | SearchRequest);
export type ResultOf<Job> = Job extends SearchRequest ? SourceSearch : Code;

function run(job: SourceJob): Code | SourceSearch {
  if (!("links" in job)) return searchSources(job, readerOf(job.open));
  const sources = readSources(job.links, readerOf(job.open));
  return { sources, program: readProgram(sources) };
}

parentPort?.postMessage(run(workerData as SourceJob));
