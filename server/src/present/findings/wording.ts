import type { JoinReport } from "../../report/model";

/** For each code of a family, what makes its sentences: our prose, with the user's text in code spans. */
export type Wording<Family extends { code: string }, Context = JoinReport> = {
  readonly [Code in Family["code"]]: (finding: Extract<Family, { code: Code }>, join: Context) => string;
};
