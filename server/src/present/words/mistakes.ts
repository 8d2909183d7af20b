import { RULE_PACKAGE, SETTINGS } from "../../../../shared/src/settings";
import type { Mistake } from "../../read/annotations/mistakes";
import { formatCount } from "../../text/quantities";
import { code, listed } from "../../text/quote";

export function mistakeText(mistake: Mistake): string {
  switch (mistake.problem) {
    case "setting-value": {
      const { key, kind } = SETTINGS[mistake.name];
      return `Spark does not accept ${code(mistake.text)} for ${code(key)}: it must be ${kind.expected}.`;
    }
    case "misspelt-setting":
      return `${code(mistake.text)} looks like a slip for ${code(SETTINGS[mistake.name].key)}. Spark ignores a key that it does not know.`;
    case "not-a-literal":
      return `The value of ${code(mistake.text)} is not known without running the code. Add ${code(`SET ${SETTINGS[mistake.name].key}=…;`)}.`;
    case "rule-name":
      return `Spark ignores ${code(mistake.text)}: the rule is named ${code(`${RULE_PACKAGE}.${mistake.meant}`)}.`;
    case "unknown-setting":
      return `${code(mistake.text)} is not a setting that Joinsight reads.`;
    case "what-if-form":
      return "Write `-- what if key=value`.";
    case "not-a-version":
      return `${code(mistake.text)} is not a Spark version such as 3.5.3.`;
    case "stage-form":
      return "Write `-- stage 1 [plan_id=139]: field=value`; the `plan_id` is optional.";
    case "unknown-field":
      return `${code(mistake.text)} is not a field of this line. There are ${listed(mistake.known.map(code))}.`;
    case "unknown-join":
      return `This plan has no single join that is ${code(mistake.text)}.`;
    case "field-value":
      return `${code(mistake.text)} is not a value for ${code(mistake.field)}. An example: ${code(mistake.example)}.`;
    case "not-a-field":
      return `${code(mistake.text)} is not of the form \`field=value\`.`;
    case "unknown-stage":
      return mistake.planId === undefined
        ? `The main query has no ShuffleQueryStage ${mistake.stage}. For a subquery's stage, add its exchange's \`[plan_id=n]\`.`
        : `This plan has no ShuffleQueryStage ${mistake.stage} over an exchange with plan_id ${mistake.planId}.`;
    case "too-few-rows":
      return `${formatCount(mistake.rows)} rows cannot fill ${formatCount(mistake.filled)} partitions.`;
    case "too-few-partitions":
      return `The stage has only ${formatCount(mistake.partitions)} partitions.`;
    case "partition-count":
      return `The list has ${formatCount(mistake.listed)} sizes, but the stage has ${formatCount(mistake.partitions)} partitions.`;
  }
}
