import { project, SERVER } from "../scenarios/project.js";

/** Each start leaves a line in starts.txt, and faults.txt names what is wrong with it today. */
const SOURCE = `const here = (name) => new URL(name, import.meta.url);
fs.appendFileSync(here("starts.txt"), "started\\n");
const has = (fault) => fs.readFileSync(here("faults.txt"), "utf8").split(" ").includes(fault);
if (has("print")) console.log("Listening");
if (has("first") && fs.readFileSync(here("starts.txt"), "utf8") === "started\\n") console.log("Created the database");
if (has("first-leak") && fs.readFileSync(here("starts.txt"), "utf8") === "started\\n")
  console.log(JSON.stringify({ jsonrpc: "2.0", method: "notifications/message", params: { level: "info", data: process.env.DB_PASSWORD } }));
if (has("variable") && !process.env.WEATHER_REGION) throw new Error("Set WEATHER_REGION first.");
if (has("folder")) fs.readFileSync("faults.txt");
const inputSchema = { type: "object", properties: { city: { type: "string", description: "Its name." } } };
const required = has("required") ? ["city"] : [];
const run = ({ city } = {}) => {
  if (has("crash") && city === "") process.exit(3);
  return (city === undefined && !has("required")) || typeof city === "string" ? text("sunny") : { ...text("No such city."), isError: true };
};
const tool = { description: "The weather in a city.", annotations: { readOnlyHint: true }, inputSchema, run };
const flawed = {
  ...tool,
  description: "The weather. ".repeat(320),
  inputSchema: { type: "object", properties: { city: { type: ["string", "null"], description: "Its name." } } },
};
const known = ["2025-11-25", "2025-06-18", "2025-03-26", ...(has("dropped") ? [] : ["2024-11-05"])];
const initialize = ({ protocolVersion }) => ({
  protocolVersion: known.includes(protocolVersion) ? protocolVersion : known[0],
  capabilities: { tools: {} },
  serverInfo: { name: "weather", version: "1" },
});
serve({
  handlers: { initialize },
  tools: {
    ...(!has("bare") && { get_weather: { ...tool, inputSchema: { ...inputSchema, required } } }),
    ...(has("name") && { "get.wind": tool }),
    ...(has("many") && Object.fromEntries([..."abcdefghijkl"].map((letter) => ["get_" + letter, flawed]))),
    ...(has("name2") && { "get.rain": tool }),
  },
});`;

export const LIVE = ["--", SERVER.command, ...SERVER.args];
/** The kit is no full server. These rules are about what it leaves out, and some wait for its silence. */
export const KIT_GAPS = ["jsonrpc", "lifecycle", "pagination", "cancellation"];

export function weather(config: object = {}, files: Record<string, string> = {}) {
  const settings = { server: "weather", servers: { weather: SERVER }, ignore: KIT_GAPS, ...config };
  const folder = project(
    { "workbench.config.yaml": JSON.stringify(settings), "faults.txt": "", "starts.txt": "", ...files },
    SOURCE,
  );
  return {
    ...folder,
    /** Also forgets the starts so far. */
    breaks(...faults: string[]) {
      folder.write("faults.txt", faults.join(" "));
      folder.write("starts.txt", "");
    },
    starts: () => folder.read("starts.txt").split("\n").length - 1,
  };
}

export const found = (report, level = /error|warning/) =>
  report.findings.filter((each) => level.test(each.level)).map(({ rule, tool }) => `${rule} ${tool ?? ""}`.trim());
export const verdicts = (report) => Object.fromEntries(report.parts.map(({ kind, success }) => [kind, success]));
