import { writeFileSync } from "node:fs";

/** Writes a snapshot of 1,000 tools. `maximumOf` gives the bound of one parameter of each. */
export function writeSnapshot(file, maximumOf) {
  const tools = Array.from({ length: 1000 }, (_, index) => ({
    name: `echo_${index}`,
    description: `Repeats a message a number of times. This is copy ${index} of the tool.`,
    inputSchema: {
      type: "object",
      properties: {
        message: { type: "string", description: "What to repeat.", maxLength: 200 },
        times: { type: "integer", description: "How often.", minimum: 1, maximum: maximumOf(index) },
      },
      required: ["message"],
    },
    annotations: { readOnlyHint: true },
  }));
  writeFileSync(file, JSON.stringify({ contractVersion: 1, tools }, null, 2));
}

/** Writes a snapshot of one tool, all of whose parameters are required and have this bound. */
export function writeWideSnapshot(file, parameters, maximum) {
  const required = Array.from({ length: parameters }, (_, index) => `p${index}`);
  const properties = Object.fromEntries(required.map((name) => [name, { type: "integer", maximum }]));
  const tools = [
    { name: "wide", description: "Takes numbers.", inputSchema: { type: "object", properties, required } },
  ];
  writeFileSync(file, JSON.stringify({ contractVersion: 1, tools }, null, 2));
}
