import "./reports.css";
import { CircleCheck } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import type { Location } from "../../../../src/base/report/problem.js";
import { isSuccess, partsOf } from "../../../../src/base/report/report.js";
import { ProblemView } from "../../kit/explanations.js";
import { matcherFor, SearchBox, Segments } from "../../kit/inputs.js";
import { Empty } from "../../kit/notices.js";
import { Split } from "../../kit/Split.js";
import { useStore } from "../../state/store.js";
import { asText, oneOf, stored } from "../../state/stored.js";
import { useText } from "../../text/index.js";
import { EntryList } from "./EntryList.js";
import { type Entry, groupsOf, OUTCOMES, type Outcome, searchTextOf, type TestEntry } from "./entries.js";
import { FindingDetails } from "./FindingDetails.js";
import { OutcomeMark } from "./OutcomeMark.js";
import { RunNotices } from "./RunNotices.js";
import { factsOf, RunSummary } from "./RunSummary.js";
import { TestDetails } from "./TestDetails.js";
import { reportOf, type ShownRun } from "./use-run.js";

interface ReportViewProps {
  /** Under this name the filter, the selection and the layout are remembered. */
  name: string;
  run: ShownRun;
  /** The index of the part to open on. By default the first that failed. */
  firstPart?: number;
  /** Buttons for the selected test. */
  testActions?(entry: TestEntry): ReactNode;
  /** Shows a line of a user's file. */
  onJump?(location: Location): void;
}

/** Any engine's run, live or ended: its verdict, a list that can be filtered, and the selected entry in full. */
export function ReportView({ name, run, firstPart, testActions, onJump }: ReportViewProps): ReactNode {
  const { common, checks: text } = useText();
  const queryStore = stored(`mcpwb:report:${name}:query`, asText, "session");
  const filterStore = stored(`mcpwb:report:${name}:filter`, oneOf(["all", ...OUTCOMES] as const, "all"), "session");
  const keyStore = stored(`mcpwb:report:${name}:selected`, asText, "session");
  const [typed, wanted, key] = [useStore(queryStore), useStore(filterStore), useStore(keyStore)];
  const query = useDeferredValue(typed);
  const report = useMemo(() => reportOf(run), [run]);
  const parts = useMemo(() => (report ? partsOf(report) : []), [report]);
  const [chosen, setChosen] = useState<{ runId: string; at: number }>();
  const at = chosen?.runId === run.id ? chosen.at : (firstPart ?? Math.max(0, parts.map(isSuccess).indexOf(false)));
  const part = parts[at];
  const groups = useMemo(() => groupsOf(run.rows, part, at), [run.rows, part, at]);
  const [counts, warned] = useMemo(() => {
    const entries = groups.flatMap((group) => group.entries);
    return [countsOf(entries), countsOf(entries.filter(({ kind }) => kind === "test")).get("warning") ?? 0];
  }, [groups]);
  // A filter that matches nothing in this run would hide all of it.
  const filter = wanted !== "all" && counts.has(wanted) ? wanted : "all";
  const shown = useMemo(() => {
    const matches = matcherFor(query);
    const isShown = (entry: Entry): boolean =>
      (filter === "all" || entry.outcome === filter) && (query === "" || matches(searchTextOf(entry)));
    return groups.map((group) => ({ ...group, entries: group.entries.filter(isShown) }));
  }, [groups, filter, query]);
  const selected = useMemo(() => {
    const entries = shown.flatMap((group) => group.entries);
    const worst = OUTCOMES.map((outcome) => entries.find((entry) => entry.outcome === outcome)).find(Boolean);
    // A selection applies only to its own run. The next run opens on what went wrong.
    return entries.find((entry) => `${run.id} ${entry.key}` === key) ?? worst;
  }, [shown, key, run.id]);

  const choices = OUTCOMES.filter((outcome) => counts.has(outcome)).map((outcome) => [
    outcome,
    <span key={outcome} className="row outcome-count" title={text.outcomes[outcome]}>
      <OutcomeMark outcome={outcome} />
      {counts.get(outcome)?.toLocaleString()}
    </span>,
  ]);
  return (
    <section className="pane report" aria-label={text.results}>
      <RunSummary run={run} report={report} facts={part ? factsOf(part, warned, text) : []} />
      {parts.length > 1 && (
        <div className="toolbar">
          <Segments
            label={text.results}
            choices={Object.fromEntries(
              parts.map((each, index) => [index, `${isSuccess(each) ? "✓" : "✗"} ${each.kind}`]),
            )}
            value={String(at)}
            onChange={(index) => setChosen({ runId: run.id, at: Number(index) })}
          />
        </div>
      )}
      {run.problem && (
        <div className={counts.size > 0 ? "padded" : "scroll padded"}>
          <ProblemView problem={run.problem} />
        </div>
      )}
      {part && <RunNotices report={part} />}
      {counts.size === 0 && part?.kind === "diff" && <Empty icon={CircleCheck} title={text.unchanged} />}
      {counts.size > 0 && (
        <Split name={`report-${name.split(" ")[0]}`} initial={part?.hostMatrix ? 0.58 : 0.42} stackBelow={760}>
          <div className="pane">
            <div className="toolbar">
              <SearchBox label={text.filter} value={typed} onChange={queryStore.set} />
              <Segments<Outcome | "all">
                label={text.show}
                choices={{ all: text.all, ...Object.fromEntries(choices) }}
                value={filter}
                onChange={filterStore.set}
              />
            </div>
            {selected ? (
              <EntryList
                groups={shown}
                matrix={part?.hostMatrix}
                selected={selected}
                onSelect={(entry) => keyStore.set(`${run.id} ${entry.key}`)}
              />
            ) : (
              <Empty title={common.noMatch} />
            )}
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do */}
          <section key={selected?.key} className="scroll padded stack details" aria-label={text.details} tabIndex={0}>
            {selected?.kind === "finding" && <FindingDetails finding={selected.finding} />}
            {selected?.kind === "test" && (
              <TestDetails run={run} matrix={part?.hostMatrix} entry={selected} onJump={onJump}>
                {testActions?.(selected)}
              </TestDetails>
            )}
          </section>
        </Split>
      )}
    </section>
  );
}

function countsOf(entries: Entry[]): Map<Outcome, number> {
  const counts = new Map<Outcome, number>();
  for (const { outcome } of entries) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  return counts;
}
