import { ArrowLeft, Ellipsis, Wrench } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { visible } from "../../../../../src/base/text/escape.js";
import type { ShownOverview } from "../../../../../src/faces/web/checks/whole-check.js";
import { useQuery } from "../../../api/hooks.js";
import { Button, CopyButton } from "../../../kit/Button.js";
import { ProblemView } from "../../../kit/explanations.js";
import { Checkbox } from "../../../kit/inputs.js";
import { Spinner } from "../../../kit/marks.js";
import { Notice } from "../../../kit/notices.js";
import { go, linkTo, useRoute } from "../../../state/route.js";
import type { ServerView } from "../../../state/servers.js";
import { useLanguage, useText } from "../../../text/index.js";
import { OutcomeMark } from "../../reports/OutcomeMark.js";
import { ReportView } from "../../reports/ReportView.js";
import { RunSummary } from "../../reports/RunSummary.js";
import { reportOf, type ShownRun } from "../../reports/use-run.js";
import type { BaselineChoice } from "./AcceptDialog.js";
import { ItemCard } from "./ItemCard.js";

const MOST_OPEN = 5;

interface OverviewProps {
  server: ServerView;
  run: ShownRun;
  baseline: BaselineChoice;
  onAllow(): void;
}

/** A run of `check`: a line for each part, what to fix, and what was left out. A part's line leads to its report. */
export function Overview({ server, run, baseline, onAllow }: OverviewProps): ReactNode {
  const { checks, overview: text } = useText();
  const [language, { item: kind }] = [useLanguage(), useRoute()];
  const [isVerbose, setVerbose] = useState(false);
  const report = useMemo(() => reportOf(run), [run]);
  const query = useQuery("overview.get", report && { runId: run.id, language, isVerbose }, { version: server.state });
  const overview = query.data;
  const part = report?.parts?.findIndex((each) => each.kind === kind) ?? -1;
  if (part >= 0) {
    return (
      <>
        <div className="toolbar">
          <Button look="quiet" icon={ArrowLeft} onClick={() => go({ view: "check" })}>
            {text.back}
          </Button>
        </div>
        <ReportView name={`check ${server.id}`} run={run} firstPart={part} />
      </>
    );
  }
  const facts = overview ? [overview.tally, visible(overview.server)] : [];
  return (
    <section className="pane report" aria-label={checks.results}>
      <RunSummary run={run} report={report} facts={facts} />
      <div className="scroll">
        <div className="stack overview">
          <ProblemView problem={run.problem ?? query.problem} />
          {run.isRunning && <Underway run={run} />}
          {overview && <Parts parts={overview.parts} />}
          {overview?.items.some(({ isAccepted }) => isAccepted) && (
            <Notice tone="note" role="status">
              <p>{text.checkAgain}</p>
              {!baseline.configured && baseline.chosen && <p className="muted">{text.nameIt(baseline.chosen)}</p>}
            </Notice>
          )}
          {overview && (overview.items.length > 0 || overview.folded.length > 0) && (
            <section className="stack" aria-label={checks.report.findings}>
              <div className="row wrap">
                <h2 className="caption grow">{checks.report.findings}</h2>
                {(isVerbose || overview.folded.length > 0) && (
                  <Checkbox
                    label={isVerbose ? text.showAll : text.showFolded(overview.folded.join(", "))}
                    checked={isVerbose}
                    onChange={({ target }) => setVerbose(target.checked)}
                  />
                )}
              </div>
              {overview.items.map((item, index) => (
                <ItemCard
                  key={index}
                  {...{ item, baseline }}
                  runId={run.id}
                  serverId={server.id}
                  isOpen={index === 0 || (item.fails && index < MOST_OPEN)}
                  onAccepted={query.reload}
                />
              ))}
            </section>
          )}
          {overview && <Gaps gaps={overview.notChecked} onAllow={onAllow} />}
        </div>
      </div>
    </section>
  );
}

function Parts({ parts }: Pick<ShownOverview, "parts">): ReactNode {
  return (
    <ul className="card parts" aria-label={useText().overview.parts}>
      {parts.map(({ kind, status, facts }) => (
        <li key={kind}>
          <a className="row" href={linkTo({ view: "check", item: kind })}>
            <OutcomeMark outcome={status} />
            <b>{kind}</b> <span className="muted prose">{visible(facts)}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}

/** The parts that have begun. How one came out is known only at the end, when all are judged together. */
function Underway({ run: { parts, current, progress } }: { run: ShownRun }): ReactNode {
  const { checks, overview: text } = useText();
  const now = [current !== parts.at(-1) && current, progress && checks.progress(progress.done, progress.total)];
  return (
    <ul className="card parts" aria-label={text.parts}>
      {parts.map((kind, index) => {
        const isLast = index === parts.length - 1;
        return (
          <li key={kind}>
            <p className="row">
              {isLast ? <Spinner /> : <Ellipsis className="muted" />}
              <b>{kind}</b>{" "}
              <span className="muted grow ellipsis">
                {isLast ? visible(now.filter(Boolean).join(" · ")) : text.ran}
              </span>
              {isLast && progress && <progress aria-label={kind} max={progress.total} value={progress.done} />}
            </p>
          </li>
        );
      })}
    </ul>
  );
}

function Gaps({ gaps, onAllow }: { gaps: ShownOverview["notChecked"]; onAllow(): void }): ReactNode {
  const text = useText().overview;
  if (gaps.length === 0) return null;
  return (
    <section className="stack" aria-label={text.notChecked}>
      <h2 className="caption">{text.notChecked}</h2>
      <ul className="card gaps">
        {gaps.map(({ kind, what, command }) => (
          <li key={kind} className="row">
            <div className="grow">
              <p>{what}</p>
              <code className="muted prose">{visible(command)}</code>
            </div>
            {kind.endsWith("calls") && (
              <Button icon={Wrench} onClick={onAllow}>
                {text.allow}
              </Button>
            )}
            <CopyButton text={() => command} />
          </li>
        ))}
      </ul>
    </section>
  );
}
