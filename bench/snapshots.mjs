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
