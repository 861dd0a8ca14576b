import { BookmarkCheck, ChevronRight, FileCode, FlaskConical, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Evidence } from "../../../../../src/base/report/problem.js";
import { truncate, visible } from "../../../../../src/base/text/escape.js";
import type { FailingCall } from "../../../../../src/faces/web/checks/failing-call.js";
import type { ShownItem } from "../../../../../src/faces/web/checks/whole-check.js";
import { call } from "../../../api/client.js";
import { Button } from "../../../kit/Button.js";
import { ExternalLink } from "../../../kit/ExternalLink.js";
import { EvidenceList, Excerpt } from "../../../kit/explanations.js";
import { Badge } from "../../../kit/marks.js";
import { Notice } from "../../../kit/notices.js";
import { go } from "../../../state/route.js";
import { useText } from "../../../text/index.js";
import { prefill } from "../../explore/prefill.js";
import { NewFileDialog } from "../../reports/NewFileDialog.js";
import { cursorTarget } from "../../tests/cursor-target.js";
import { AcceptDialog, type BaselineChoice } from "./AcceptDialog.js";

const MOST_TOOLS = 6;

interface ItemCardProps {
  runId: string;
  serverId: string;
  item: ShownItem;
  isOpen: boolean;
  baseline: BaselineChoice;
  onAccepted(): void;
}

/** One thing to fix: what was seen, the fix, and what can be done about it from here. */
export function ItemCard({ runId, serverId, item, isOpen, baseline, onAccepted }: ItemCardProps): ReactNode {
  const { common, checks, tests, overview: text } = useText();
  const { name, level, message, brief = message, location, help, url, calls, acceptable, isAccepted, fault } = item;
  const [isAccepting, setAccepting] = useState(false);
  const compared = Object.entries({ [checks.expected]: item.expected, [checks.actual]: item.actual, diff: item.diff });
  const evidence = [
    ...compared.flatMap(([label, text]): Evidence[] => (text ? [{ label, text }] : [])),
    ...item.evidence,
  ];
  const openTool = ({ tool, input }: FailingCall): void => {
    prefill.set(input && { serverId, tool, input });
    go({ view: "tools", item: tool });
  };
  return (
    <details className="card item" open={isOpen && !isAccepted}>
      <summary className="row">
        <ChevronRight className="muted" />
        <Badge tone={isAccepted ? "neutral" : level}>{isAccepted ? text.accepted : common.levels[level]}</Badge>
        <span className="grow prose">{visible(truncate(brief, 2000))}</span>
        <code className="muted">{visible(truncate(name, 80))}</code>
      </summary>
      <div className="stack">
        {help && (
          <p className="prose">
            <b>{text.fix}</b> {visible(help)} {url && <ExternalLink href={url}>{common.specification}</ExternalLink>}
          </p>
        )}
        {location && <Excerpt location={location} />}
        <EvidenceList evidence={evidence} />
        <div className="row wrap">
          {calls.slice(0, MOST_TOOLS).map((each) => (
            <Button key={each.tool} icon={Wrench} onClick={() => openTool(each)}>
              {(each.input ? text.openWith : text.open)(visible(truncate(each.tool, 40)))}
            </Button>
          ))}
          {location && /\.ya?ml$/i.test(location.file) && (
            <Button icon={FileCode} onClick={() => openSuite(location.file, location.line)}>
              {tests.showInFile}
            </Button>
          )}
          {fault !== undefined && <SaveFault runId={runId} fault={fault} name={`${calls[0]?.tool ?? ""} ${name}`} />}
          {acceptable.length > 0 && !isAccepted && (
            <Button icon={BookmarkCheck} onClick={() => setAccepting(true)}>
              {text.accept}
            </Button>
          )}
        </div>
      </div>
      {isAccepting && <AcceptDialog {...{ runId, item, baseline, onAccepted }} onClose={() => setAccepting(false)} />}
    </details>
  );
}

function SaveFault({ runId, fault, name }: { runId: string; fault: number; name: string }): ReactNode {
  const { checks, tests, overview: text } = useText();
  const [file, setFile] = useState(`${name.trim().replace(/\w+\//, "").replace(/\W+/g, "-")}.yaml`);
  const [isSaving, setSaving] = useState(false);
  const [saved, setSaved] = useState<{ file: string; notes: string[] }>();
  if (saved) {
    return (
      <Notice tone="good" role="status">
        <p className="prose">{visible([checks.savedSnapshot(saved.file), ...saved.notes].join("\n"))}</p>
        <div className="row">
          <Button onClick={() => openSuite(saved.file, 1)}>{tests.openInTests}</Button>
        </div>
      </Notice>
    );
  }
  return (
    <>
      <Button icon={FlaskConical} onClick={() => setSaving(true)}>
        {tests.saveAsTest}
      </Button>
      {isSaving && (
        <NewFileDialog
          title={tests.saveAsTest}
          action={checks.save}
          name={file}
          onName={setFile}
          create={() => call("overview.saveTest", { runId, fault, file: file.trim() }).then(setSaved)}
          onClose={() => setSaving(false)}
        >
          <p className="muted">{text.saveHelp}</p>
        </NewFileDialog>
      )}
    </>
  );
}

function openSuite(file: string, line: number): void {
  cursorTarget.set({ file, line, column: 1 });
  go({ view: "tests", item: file });
}
