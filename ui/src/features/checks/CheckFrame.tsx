import "./checks.css";
import { type LucideIcon, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Slot } from "../../../../src/faces/web/runs/runs.js";
import { useAction } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { MODIFIER } from "../../kit/keys.js";
import { Empty } from "../../kit/notices.js";
import { useCommands } from "../../state/commands.js";
import { useText } from "../../text/index.js";
import { ReportView } from "../reports/ReportView.js";
import { type ShownRun, useRun } from "../reports/use-run.js";
import { useViewKeys } from "../reports/view-keys.js";

interface CheckFrameProps {
  slot: Required<Slot>;
  /** A run that was made with something else is not shown. */
  subject?: string;
  icon: LucideIcon;
  /** `action` is the button's label. The other two are shown until there is a run. */
  text: { action: string; title: string; help: string };
  /** Absent while there is nothing to run. */
  start?(): Promise<unknown>;
  /** In place of the usual report. */
  show?(run: ShownRun): ReactNode;
  /** The check's options. */
  children: ReactNode;
}

/** What the checks share: a button that starts one, its options, and its latest report. */
export function CheckFrame({ slot, subject, icon, text, start, show, children }: CheckFrameProps): ReactNode {
  const { common } = useText();
  const latest = useRun(slot);
  const run = latest && latest.subject !== subject ? null : latest;
  const starting = useAction(async () => start?.());
  const canStart = start !== undefined && run !== undefined && !run?.isRunning && !starting.isRunning;
  const begin = (): void => void (canStart && starting.run());
  useViewKeys({ Enter: begin });
  useCommands(() => (canStart ? [{ title: text.action, group: common.groups.action, run: begin }] : []));
  return (
    <div className="pane">
      <div className="toolbar check-options">
        <Button look="primary" icon={Play} title={`${MODIFIER} Enter`} disabled={!canStart} onClick={begin}>
          {text.action}
        </Button>
        {children}
      </div>
      <ProblemView problem={starting.problem} />
      {run === null && <Empty icon={icon} title={text.title} help={text.help} />}
      {run && (show?.(run) ?? <ReportView name={`${slot.kind} ${slot.serverId}`} run={run} />)}
    </div>
  );
}
