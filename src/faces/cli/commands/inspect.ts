import { failsStrict } from "../../../base/report/finding.js";
import { masked } from "../../../base/secrets/boundary.js";
import { inspect } from "../../../engines/explore/inspect.js";
import { drawInspection } from "../../terminal/inspection.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { type ExploreFlags, withConnection } from "../with-connection.js";

export async function inspectCommand(context: Context<ExploreFlags>): Promise<Exit> {
  const { flags, output, redactor } = context;
  const [raw, findings] = await withConnection(context, inspect);
  const inspection = masked(raw, redactor);
  if (flags.json) {
    output.json({ ...inspection, findings });
  } else {
    output.print(drawInspection(inspection, output.style));
    if (findings.length > 0) output.remark("");
    output.findings(findings);
  }
  return inspection.incomplete || (flags.strict && failsStrict(findings)) ? EXIT.failed : EXIT.ok;
}
