import { writeFileSync } from "node:fs";

/** Writes a suite in which every call is written out, with a message of its own and two assertions. */
export function writeSuite(file, calls) {
  const tests = Array.from(
    { length: calls },
    (_, index) => `  - id: call-${index}
    act:
      method: tools/call
      tool: echo_0
      args: { message: m${index} }
    assert:
      - kind: executionError
        equals: false
      - kind: equals
        path: $.content[0].text
        value: m${index}
`,
  );
  writeFileSync(file, `apiVersion: mcp-workbench.dev/v0alpha1\ntests:\n${tests.join("")}`);
}
