import { join } from "node:path";
import type { Finding } from "../../../base/report/finding.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { indent } from "../../../base/text/escape.js";
import { printable } from "../../../services/reporters/common/printable.js";
import { FORMATS } from "../../../services/reporters/formats.js";
import { describeDrift } from "../../compat/breakbench/drift.js";
import { runTour, type TourRun } from "../../compat/breakbench/tour.js";
import { type Context, EXIT, type Exit } from "../context.js";

export async function demoCommand({ flags, output, messages, signal }: Context<{ outputDir?: string }>): Promise<Exit> {
  const { outputDir = "mcp-workbench-demo" } = flags;
  // Its own redactor, since masking is on show even under --show-secrets.
  const { checks } = await runTour(outputDir, { redactor: new Redactor(), signal, frames: true }, "json", render);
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

async function render({ configRun: { report, drift } }: TourRun): Promise<{ json: string; html: string }> {
  const drifts = drift.map(
    (each): Finding => ({
      rule: `drift/${each.kind.toLowerCase().replace("_", "-")}`,
      level: each.severity,
      message: `${each.kind}: "${each.tool}" ${describeDrift(each)}`,
      tool: each.tool,
      count: 1,
    }),
  );
  const whole = { ...report, findings: [...report.findings, ...drifts] };
  return { json: await FORMATS.json.render(whole), html: await FORMATS.html.render(whole) };
}
