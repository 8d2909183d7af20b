import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { reportedIn } from "../../test/support/analysis";
import { CAUSES, expectCause, expectQuiet, twinName } from "../../test/support/causes";

const recorded = (name) => readFileSync(`test/fixtures/causes/${name}.plan`, "utf8");

describe.each(CAUSES)("$name", (cause) => {
  test("is named", () => expectCause(cause, recorded(cause.name)));
  test("has a quiet twin", () => expectQuiet(cause, recorded(twinName(cause))));
});

test("MERGE is advised against a broadcast by size, but not against the query's own hint, which would outrank it", () => {
  const remedyIn = (name) => reportedIn(recorded(name))[0].advice.remedy;
  expect(remedyIn("inflated-hash-table")).toMatchObject({ hint: "MERGE" });
  expect(remedyIn("broadcast-too-large")).toMatchObject({ how: "shrink" });
});
