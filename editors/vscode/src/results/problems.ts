import { Diagnostic, DiagnosticSeverity, Disposable, Location, languages, Uri } from "vscode";
import { explainProblem } from "../../../../src/services/reporters/common/explain.js";
import { printableLine } from "../../../../src/services/reporters/common/printable.js";
import { folderFor } from "../cli/cli.js";
import { homeOf } from "../commands/project-server.js";
import type { SuiteFile, Suites } from "../suites/suites.js";
import { text } from "../text.js";
import { describe } from "./explain.js";
import { lineRange, locationOf } from "./location.js";
import { errors, ofCheck, ofSuite, type Remark } from "./remarks.js";
import type { Results } from "./results.js";

const LONGEST_PART = 600;
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

/** Keeps the Problems panel in step with what is known of each suite and each checked server. */
export function showProblems(suites: Suites, results: Results): Disposable {
  const collection = languages.createDiagnosticCollection("mcp-workbench");
  const update = (): void => {
    // Removes duplicates: every suite reports a config error, and an assertion fails once per revision.
    const distinct = new Map<string, [Uri, Diagnostic[]]>();
    const add = (remark: Remark, place: Location): void => {
      const diagnostic = diagnosticOf(remark, place);
      distinct.set(`${place.uri} ${place.range.start.line} ${diagnostic.message}`, [place.uri, [diagnostic]]);
    };
    for (const file of suites.all) {
      for (const remark of [...ofFile(file), ...ofSuite(results.get(file.uri)?.outcome)])
        add(remark, locationOf(remark.explanation.location, file));
    }
    for (const {
      outcome,
      source: { check },
    } of results.all) {
      if (check?.command !== "check") continue;
      const folder = folderFor(check.folder);
      const home = new Location(Uri.file(homeOf(check.server, folder)), lineRange(1));
      for (const remark of ofCheck(outcome, text.command)) {
        const { location } = remark.explanation;
        add(remark, location ? locationOf(location, { uri: check.folder ?? home.uri }) : home);
      }
    }
    collection.clear();
    collection.set([...distinct.values()]);
  };
  return Disposable.from(
    collection,
    suites.onDidChange(update),
    results.onDidChange(update),
    results.onDidMove(update),
  );
}

function diagnosticOf({ explanation, testId, level, code }: Remark, { range }: Location): Diagnostic {
  const message = `${testId ? `[${printableLine(testId, 200)}] ` : ""}${describe(explanation, LONGEST_PART)}`;
  const diagnostic = new Diagnostic(range, message, SEVERITIES[level]);
  diagnostic.source = "mcp-workbench";
  if (explanation.url) diagnostic.code = { value: explanation.name, target: Uri.parse(explanation.url) };
  else if (code || explanation.assertion) diagnostic.code = printableLine(code ?? explanation.name, 200);
  return diagnostic;
}

/** A missing command is not the file's fault, and is reported when the user runs something. */
function ofFile({ problem, outline }: SuiteFile): Remark[] {
  if (problem) return problem.code === "usage" && !problem.location ? [] : errors(explainProblem(problem));
  return (outline?.warnings ?? []).map((warning) => ({
    level: "warning",
    explanation: { name: "file", evidence: [], ...warning },
  }));
}
