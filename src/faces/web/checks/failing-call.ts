import { jsonInside } from "../../../base/json/leaves.js";
import { isObject, type JsonObject, objectAt, textAt } from "../../../base/json/value.js";
import type { Finding } from "../../../base/report/finding.js";

export interface FailingCall {
  tool: string;
  /** Absent if the finding is about the tool's definition, or its request was too long to quote. */
  input?: JsonObject;
}

/** The tool that a finding is about, and the arguments that show it: the fuzzer's, a diff's witness, or those sent. */
export function failingCallOf({ tool, pointer, witness, evidence = [], ...finding }: Finding): FailingCall | undefined {
  const sent = evidence
    .filter(({ label }) => label === "sent")
    .map(({ text }) => jsonInside(text.split("\n").at(-1)))
    .find((request) => textAt(request, "method") === "tools/call");
  const isOfTool = tool === undefined || tool === textAt(sent, "params", "name");
  const name = tool ?? textAt(sent, "params", "name");
  const input =
    finding.arguments ??
    (isObject(witness) && !pointer?.startsWith("/outputSchema") ? witness : undefined) ??
    (isOfTool ? objectAt(sent, "params", "arguments") : undefined);
  return name === undefined ? undefined : { tool: name, input };
}
