import { readFileSync } from "node:fs";
import { describe, test } from "vitest";
import { CAUSES, expectCause, expectQuiet, twinName } from "../../test/support/causes";

const recorded = (name) => readFileSync(`test/fixtures/causes/${name}.plan`, "utf8");

describe.each(CAUSES)("$name", (cause) => {
  test("is named", () => expectCause(cause, recorded(cause.name)));
  test("has a quiet twin", () => expectQuiet(cause, recorded(twinName(cause))));
});
