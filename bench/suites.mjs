import { writeFileSync } from "node:fs";

/** Writes a suite in block style, in which every call is written out, with a message of its own and two assertions. */
export function writeSuite(file, calls) {
  const tests = Array.from(
    { length: calls },
    (_, index) => `  - id: call-${index}
    act:
      method: tools/call
      tool: echo_0
      args:
        message: m${index}
    assert:
      - kind: executionError
        equals: false
      - kind: jsonpath
        path: $.content[0].text
        equals: m${index}
`,
  );
  writeFileSync(file, `apiVersion: mcp-workbench.dev/v0alpha1\ntests:\n${tests.join("")}`);
}
