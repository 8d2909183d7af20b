import type { JoinEvidence, PlanEvidence } from "../evidence/joins";
import type { Options } from "../options";
import type { Verdict } from "./judge";

/** A join that ran or will run, with the verdict on it. */
export interface Join extends JoinEvidence {
  readonly verdict: Verdict;
  readonly owner: PlanEvidence;
  readonly options: Options;
}
