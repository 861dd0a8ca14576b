import type { Report } from "../../../base/report/report.js";
import { fuzzServer } from "../../fuzz/fuzz.js";
import type { FuzzOptions } from "../../fuzz/options.js";
import type { CheckContext } from "../context.js";

export function run({ target, options, files }: CheckContext<FuzzOptions>): Promise<Report> {
  files.reads(options.setup);
  if (options.save !== undefined) files.claim(options.save, { overwrite: options.overwrite });
  return fuzzServer(target, options);
}
