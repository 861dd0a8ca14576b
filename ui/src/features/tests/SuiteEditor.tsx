import { FileX, Play, Save, Undo2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useMemo, useRef } from "react";
import type { OutlinedTest } from "../../../../src/base/report/outline.js";
import type { Location } from "../../../../src/base/report/problem.js";
import type { TestRow } from "../../../../src/faces/web/runs/run.js";
import { Button, IconButton } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { MODIFIER } from "../../kit/keys.js";
import { Badge } from "../../kit/marks.js";
import { Empty, Notice } from "../../kit/notices.js";
import type { Store } from "../../state/store.js";
import { useText } from "../../text/index.js";
import { OUTCOMES, type Outcome, outcomeOf } from "../reports/entries.js";
import { useViewKeys } from "../reports/view-keys.js";
import type { Drafts } from "./drafts.js";
import type { Remark } from "./editor/YamlEditor.js";
import { Remarks } from "./Remarks.js";
import { useCheck } from "./use-check.js";
import { useSuiteFile } from "./use-suite-file.js";

const YamlEditor = lazy(() => import("./editor/YamlEditor.js"));

interface SuiteEditorProps {
  file: string;
  drafts: Store<Drafts>;
  /** Counts up whenever the file may have changed elsewhere. */
  round: number;
  /** The server that replaces the file's. */
  serverId?: string;
  /** Of the last run, in any file. */
  rows?: TestRow[];
  place?: Location;
  isBusy: boolean;
  onJump(location: Location): void;
  /** Without an id, the whole file. */
  onRun(testId?: string): void;
}

/** One suite: its text, what is wrong with it, and how its tests last came out. */
export function SuiteEditor(props: SuiteEditorProps): ReactNode {
  const { file, drafts, round, serverId, rows, place, isBusy, onJump, onRun } = props;
  const { tests: text, checks } = useText();
  const { saving, ...suite } = useSuiteFile(file, drafts, round);
  const checked = useCheck(file, suite.text, serverId);
  const cursorLine = useRef(1);
  const notes = useMemo(() => {
    if (!checked) return undefined;
    const outcomes = worstOutcomes(rows?.filter((row) => row.location?.file === file) ?? []);
    const remarks = [
      ...checked.errors.map((error): Remark => ({ ...error, severity: "error" })),
      ...checked.warnings.map((warning): Remark => ({ ...warning, severity: "warning" })),
    ];
    const marks = checked.tests.map((test) => ({
      testId: test.testId,
      line: lineOf(test),
      outcome: outcomes.get(test.testId),
      title: text.runNamed(test.testId),
    }));
    return { text: checked.text, remarks, marks };
  }, [checked, rows, file, text]);
  const runAtCursor = (): void => {
    const test = checked?.tests.findLast((each) => lineOf(each) <= cursorLine.current);
    if (test) onRun(test.testId);
  };
  useViewKeys({
    KeyS: () => saving.isRunning || saving.run(),
    Enter: ({ shiftKey }) => (shiftKey ? runAtCursor() : onRun()),
  });

  return (
    <section className="pane" aria-label={file}>
      <div className="toolbar suite-bar">
        <h2 className="mono ellipsis">{file}</h2>
        {suite.isEdited && <Badge tone="note">{text.unsaved}</Badge>}
        <span className="grow" />
        {suite.isEdited && <IconButton icon={Undo2} label={text.discard} onClick={suite.discard} />}
        <Button
          icon={Save}
          title={`${MODIFIER} S`}
          disabled={!suite.isEdited || suite.hasConflict || saving.isRunning}
          onClick={() => saving.run()}
        >
          {checks.save}
        </Button>
        <Button icon={Play} title={`${MODIFIER} Enter`} disabled={isBusy || !suite.text} onClick={() => onRun()}>
          {text.runFile}
        </Button>
      </div>
      {suite.hasConflict && (
        <Notice tone="warning" role="alert" isBanner>
          {suite.isMissing ? text.deletedElsewhere : text.changedElsewhere}
          <div className="row wrap">
            <Button onClick={suite.discard}>{suite.isMissing ? text.discard : text.takeTheirs}</Button>
            <Button onClick={() => saving.run(true)}>{text.keepMine}</Button>
          </div>
        </Notice>
      )}
      {(suite.problem || saving.problem) && (
        <div className="padded">
          <ProblemView problem={suite.problem ?? saving.problem} />
        </div>
      )}
      {suite.text === undefined && suite.isMissing && <Empty icon={FileX} title={text.noSuchFile} />}
      {suite.text !== undefined && (
        <>
          <Suspense fallback={<div className="yaml-editor" />}>
            <YamlEditor
              label={text.editor(file)}
              text={suite.text}
              notes={notes}
              place={place}
              onChange={suite.edit}
              onCursor={(line) => {
                cursorLine.current = line;
              }}
              onRun={onRun}
            />
          </Suspense>
          <Remarks remarks={notes?.remarks} tests={checked?.tests.length ?? 0} onJump={onJump} />
        </>
      )}
    </section>
  );
}

function lineOf(test: OutlinedTest): number {
  return test.case?.line ?? test.line;
}

/** A file may run in several revisions. */
function worstOutcomes(rows: TestRow[]): Map<string, Outcome> {
  const worst = new Map<string, Outcome>();
  for (const row of rows) {
    const [outcome, known] = [outcomeOf(row), worst.get(row.testId)];
    if (!known || OUTCOMES.indexOf(outcome) < OUTCOMES.indexOf(known)) worst.set(row.testId, outcome);
  }
  return worst;
}
