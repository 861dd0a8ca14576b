import { join } from "node:path";
import { indent } from "../../../base/text/escape.js";
import { printable } from "../../../services/reporters/common/printable.js";
import { FORMATS } from "../../../services/reporters/formats.js";
import { renderJson } from "../../../services/reporters/json.js";
import { checkTour, runTour } from "../../demo/tour.js";
import { type Context, EXIT, type Exit } from "../context.js";

export async function demoCommand(context: Context<{ outputDir?: string }>): Promise<Exit> {
  const { flags, files, output, messages, signal } = context;
  const { outputDir = "mcp-workbench-demo" } = flags;
  const writeBaseline = files.claim(join(outputDir, "baseline.json"), "contract");
  const reports = (["healthy", "faulty"] as const).flatMap((name) =>
    (["json", "html"] as const).map(
      (kind) => [name, kind, files.claim(join(outputDir, `${name}.${kind}`), kind)] as const,
    ),
  );
  const tour = await runTour(signal);
  writeBaseline(renderJson(tour.baseline));
  for (const [name, kind, write] of reports) write(await FORMATS[kind].render(tour[name]));
  const checks = checkTour(tour);
  const success = checks.every(({ wasSeen }) => wasSeen);
  if (flags.json) {
    output.json({ schemaVersion: 1, success, outputDir, checks });
    return success ? EXIT.ok : EXIT.failed;
  }
  const { style } = output;
  const { demo } = messages;
  output.print(`${demo.introduction}\n`);
  for (const { name, wasSeen, seen } of checks) {
    output.print(`${wasSeen ? style.green("✓") : style.red("✗")} ${demo.checks[name]}`);
    output.print(style.dim(indent(printable(seen), "    ")));
  }
  output.print(`\n${success ? demo.allSeen : style.red(demo.someMissed)}`);
  output.print(demo.open(printable(join(outputDir, "faulty.html"))));
  output.print(`${demo.next} mcp-workbench inspect -- node server.js`);
  return success ? EXIT.ok : EXIT.failed;
}
