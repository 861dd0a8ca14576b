import { Download, Square } from "lucide-react";
import type { ReactNode } from "react";
import { isSuccess, type Report } from "../../../../src/base/report/report.js";
import { formatDuration, truncate, visible } from "../../../../src/base/text/escape.js";
import { formatTokens } from "../../../../src/services/reporters/common/host-matrix.js";
import { isAllSkipped } from "../../../../src/services/reporters/common/summary.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { download } from "../../kit/download.js";
import { ProblemView } from "../../kit/explanations.js";
import { Badge, Spinner, type Tone } from "../../kit/marks.js";
import { type Text, useText } from "../../text/index.js";
import type { ShownRun } from "./use-run.js";

interface RunSummaryProps {
  run: ShownRun;
  /** Once the run has ended. */
  report?: Report;
  /** What follows the verdict. */
  facts: string[];
}

/** The line above a report: the run's progress, or its verdict and downloads. */
export function RunSummary({ run, report, facts }: RunSummaryProps): ReactNode {
  const text = useText().checks;
  const { id: runId, rows, planned, current } = run;
  const stop = useAction(() => call("runs.cancel", { runId }));
  const save = useAction(async (format: "html" | "json") =>
    download(`mcp-workbench-report.${format}`, [await call("runs.export", { runId, format })]),
  );
  if (run.isRunning) {
    return (
      <div className="toolbar run-summary">
        <Spinner />
        <span className="grow ellipsis muted">
          {planned > rows.length ? text.progress(rows.length, planned) : text.running}
          {current && ` · ${visible(current)}`}
        </span>
        <Button icon={Square} disabled={stop.isRunning} onClick={() => stop.run()}>
          {text.stop}
        </Button>
        {planned > rows.length && <progress aria-label={text.running} max={planned} value={rows.length} />}
      </div>
    );
  }
  if (!report) return null;
  const [tone, verdict] = verdictOf(report, text);
  return (
    <>
      <div className="toolbar run-summary">
        <p className="row run-verdict" role="status">
          <Badge tone={tone}>{verdict}</Badge>
          <span className="muted">{facts.filter(Boolean).join(" · ")}</span>
        </p>
        {(["html", "json"] as const).map((format) => (
          <Button key={format} look="quiet" icon={Download} title={text.download} onClick={() => save.run(format)}>
            {format.toUpperCase()}
          </Button>
        ))}
      </div>
      <ProblemView problem={save.problem} />
    </>
  );
}

function verdictOf(report: Report, { verdicts }: Text["checks"]): [Tone, string] {
  if (report.interrupted) return ["warning", verdicts.stopped];
  if (!isSuccess(report)) return ["error", verdicts.failed];
  return isAllSkipped(report) ? ["neutral", verdicts.nothingRan] : ["good", verdicts.passed];
}

/** `warned` tests passed with a warning. */
export function factsOf(report: Report, warned: number, text: Text["checks"]): string[] {
  const { comparison, hostMatrix, findings, failed, errors, passed, skipped, total, snapshotsUpdated } = report;
  const at = (level: string): number => findings.filter((finding) => finding.level === level).length;
  const counts = comparison
    ? [
        findings.length > 0 ? text.diff.counts(at("error"), at("warning"), at("note")) : text.diff.noChanges,
        text.diff.compared(total),
        visible(comparison.before),
        comparison.notCompared !== undefined &&
          `${text.diff.notCompared}: ${visible(truncate(comparison.notCompared.join(", "), 500))}`,
      ]
    : [
        failed > 0 && text.report.failed(failed),
        errors > 0 && text.report.errors(errors),
        passed > warned && text.report.passed(passed - warned),
        warned > 0 && text.report.warned(warned),
        skipped > 0 && text.report.skipped(skipped),
      ];
  const whole = hostMatrix?.rows.find(({ tool }) => tool === undefined);
  return [
    ...counts,
    whole !== undefined && text.tokensInAll(formatTokens(whole.tokens)),
    snapshotsUpdated > 0 && text.report.snapshotsUpdated(snapshotsUpdated),
    formatDuration(report.durationMs),
  ].filter((fact) => fact !== false);
}
