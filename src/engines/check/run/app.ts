import { type JsonObject, objectAt } from "../../../base/json/value.js";
import type { Report } from "../../../base/report/report.js";
import { type AppOptions, checkViews } from "../../apps/check-views.js";
import { sampleArguments } from "../../suite/generate/sample-arguments.js";
import type { CheckContext } from "../context.js";

export interface AppInput extends AppOptions {
  /** Without it, every allowed tool that has a view is called, with `toolArguments` or made-up values. */
  tool?: string;
  toolArguments?: Record<string, JsonObject>;
}

export async function run({ target, options, files }: CheckContext<AppInput>): Promise<Report> {
  const write = options.screenshot === undefined ? undefined : files.claim(options.screenshot, "screenshot");
  const argumentsOf = ({ name, inputSchema }: JsonObject): JsonObject => ({
    ...sampleArguments(inputSchema).args,
    ...objectAt(options.toolArguments, String(name)),
  });
  const report = await checkViews(target, options.tool ?? argumentsOf, options);
  const png = report.tests.find(({ screenshot }) => screenshot)?.screenshot;
  if (png) write?.(Buffer.from(png, "base64"));
  return report;
}
