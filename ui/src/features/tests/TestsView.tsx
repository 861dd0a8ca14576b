import "./tests.css";
import { FileCode, FilePlus, FlaskConical, Play, RotateCcw, SlidersHorizontal } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Location } from "../../../../src/base/report/problem.js";
import { visible } from "../../../../src/base/text/escape.js";
import type { Scope } from "../../../../src/faces/web/suites/run-tests.js";
import { call } from "../../api/client.js";
import { useAction, useQuery } from "../../api/hooks.js";
import { Button, IconButton } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { Badge } from "../../kit/marks.js";
import { Empty, Notice } from "../../kit/notices.js";
import { Split } from "../../kit/Split.js";
import { useCommands } from "../../state/commands.js";
import { go, useRoute } from "../../state/route.js";
import type { ServerView } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { useText } from "../../text/index.js";
import type { TestEntry } from "../reports/entries.js";
import { ReportView } from "../reports/ReportView.js";
import { useRun } from "../reports/use-run.js";
import { cursorTarget } from "./cursor-target.js";
import { draftsOf } from "./drafts.js";
import { lastSuiteOf } from "./file-name.js";
import { NewSuiteDialog } from "./NewSuiteDialog.js";
import { RunOptions, useRunChoices } from "./RunOptions.js";
import { SuiteEditor } from "./SuiteEditor.js";
import { SuiteList } from "./SuiteList.js";

export function TestsView({ server }: { server?: ServerView }): ReactNode {
  const { data: about } = useQuery("about", {});
  return about && <Suites project={about.project} server={server} />;
}

function Suites({ project, server }: { project: string; server?: ServerView }): ReactNode {
  const { common, tests: text } = useText();
  const round = useReturns();
  const listing = useQuery("suites.list", {}, { version: round });
  const draftStore = draftsOf(project);
  const [drafts, place, { item }] = [useStore(draftStore), useStore(cursorTarget), useRoute()];
  const files = [...new Set([...(listing.data ?? []), ...Object.keys(drafts.byFile), ...(item ? [item] : [])])].sort();
  const last = lastSuiteOf(project);
  const file = item || files.find((name) => name === last.get()) || files[0];
  const [run, choices] = [useRun({ kind: "tests" }), useRunChoices(server)];
  const [hasOptions, setHasOptions] = useState(choices.count > 0);
  const [isCreating, setCreating] = useState(false);
  const [created, setCreated] = useState<{ file: string; notes: string[] }>();
  useEffect(() => () => cursorTarget.set(undefined), []);
  useEffect(() => void (item && last.set(item)), [item, last]);

  const starting = useAction((scope: Scope) => {
    const unsaved = Object.entries(drafts.byFile).flatMap(([file, draft]) => (draft ? { file, text: draft.text } : []));
    choices.setUpdating(false);
    return call("suites.run", { scope, drafts: unsaved, secretsOf: server?.id, ...choices.request });
  });
  const isBusy = run === undefined || run?.isRunning === true || starting.isRunning || choices.isFaulty;
  const start = (scope: Scope): void => void (isBusy || starting.run(scope));
  const hasFailures = run?.report !== undefined && run.report.failed + run.report.errors > 0;
  const open = (name: string, at?: Location): void => {
    cursorTarget.set(at && { ...at });
    if (name !== item) go({ view: "tests", item: name }, { replace: true });
  };
  const jump = (location: Location): void => open(location.file, location);
  useCommands(() => [
    { title: text.runAll, group: common.groups.action, run: () => start({ of: "all" }) },
    ...(hasFailures
      ? [{ title: text.runFailed, group: common.groups.action, run: () => start({ of: "failed" }) }]
      : []),
    { title: text.newSuite, group: common.groups.action, run: () => setCreating(true) },
    ...files.map((name) => ({ title: name, group: text.suite, run: () => open(name) })),
  ]);

  const testActions = ({ row: { location, testId } }: TestEntry): ReactNode =>
    location && (
      <>
        <IconButton icon={FileCode} label={text.showInFile} onClick={() => jump(location)} />
        <IconButton
          icon={Play}
          label={text.runTest}
          disabled={isBusy}
          onClick={() => start({ of: "file", file: location.file, testId: isTest(testId) ? testId : undefined })}
        />
      </>
    );
  const dialog = isCreating && (
    <NewSuiteDialog
      server={server}
      files={files}
      onCreated={(suite) => {
        setCreated(suite);
        listing.reload();
        open(suite.file);
      }}
      onClose={() => setCreating(false)}
    />
  );
  if (file === undefined) {
    return (
      <div className="pane">
        <ProblemView problem={listing.problem} />
        {listing.data && (
          <Empty icon={FlaskConical} title={text.noSuites} help={text.noSuitesHelp(project)}>
            <Button look="primary" icon={FilePlus} onClick={() => setCreating(true)}>
              {text.newSuite}
            </Button>
          </Empty>
        )}
        {dialog}
      </div>
    );
  }
  return (
    <div className="pane tests-view">
      <div className="toolbar">
        <Button look="primary" icon={Play} disabled={isBusy} onClick={() => start({ of: "all" })}>
          {text.runAll}
        </Button>
        <Button icon={RotateCcw} disabled={isBusy || !hasFailures} onClick={() => start({ of: "failed" })}>
          {text.runFailed}
        </Button>
        <Button
          look="quiet"
          icon={SlidersHorizontal}
          aria-pressed={hasOptions}
          onClick={() => setHasOptions(!hasOptions)}
        >
          {text.options}
          {choices.count > 0 && <Badge tone="note">{choices.count}</Badge>}
        </Button>
        <span className="grow" />
        <select
          className="suite-choice"
          aria-label={text.suite}
          value={file}
          onChange={({ target }) => open(target.value)}
        >
          {files.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <Button look="quiet" icon={FilePlus} aria-label={text.newSuite} onClick={() => setCreating(true)}>
          <span className="wide-only">{text.newSuite}</span>
        </Button>
      </div>
      {(hasOptions || choices.isFaulty) && <RunOptions choices={choices} server={server} />}
      <ProblemView problem={listing.problem ?? starting.problem} />
      {created?.file === file && created.notes.length > 0 && (
        <Notice tone="note" role="status" isBanner>
          <p className="prose">{visible(created.notes.join("\n"))}</p>
        </Notice>
      )}
      <div className="tests-body">
        <SuiteList files={files} selected={file} drafts={drafts} rows={run?.rows} onSelect={open} />
        <Split name="tests" initial={0.5} stackBelow={700}>
          <SuiteEditor
            key={file}
            file={file}
            drafts={draftStore}
            round={round}
            serverId={choices.request.serverId}
            rows={run?.rows}
            place={place?.file === file ? place : undefined}
            isBusy={isBusy}
            onJump={jump}
            onRun={(testId) => start({ of: "file", file, testId })}
          />
          {run && <ReportView name="tests" run={run} testActions={testActions} onJump={jump} />}
        </Split>
      </div>
      {dialog}
    </div>
  );
}

/** A row may also stand for the connection, or for a step of setup or teardown. None of those runs by itself. */
function isTest(testId: string): boolean {
  return !/^(?:\(connect\)$|setup[:-]|teardown[:-])/.test(testId);
}

/** Counts how often the window has regained focus, perhaps from an editor. */
function useReturns(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const onFocus = (): void => setCount((known) => known + 1);
    addEventListener("focus", onFocus);
    return () => removeEventListener("focus", onFocus);
  }, []);
  return count;
}
