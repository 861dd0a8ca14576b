import { failsStrict } from "../../../base/report/finding.js";
import { masked } from "../../../base/secrets/boundary.js";
import { inspect } from "../../../engines/explore/inspect.js";
import { drawInspection } from "../../terminal/inspection.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { type ExploreFlags, withConnection } from "../with-connection.js";

export async function inspectCommand(context: Context<ExploreFlags>): Promise<Exit> {
  const { flags, output, redactor } = context;
  // The JSON holds the findings, which are complete only when the server has gone.
  const [inspection, findings] = await withConnection(context, inspect, (result) => {
    if (!flags.json) output.print(drawInspection(masked(result, redactor), output.style));
  });
  if (flags.json) {
    output.json({ ...masked(inspection, redactor), findings });
  } else {
    if (findings.length > 0) output.remark("");
    output.findings(findings);
  }
  return inspection.incomplete || (flags.strict && failsStrict(findings)) ? EXIT.failed : EXIT.ok;
}
