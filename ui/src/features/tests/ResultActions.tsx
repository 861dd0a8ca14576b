import { FlaskConical } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import type { JsonObject } from "../../../../src/base/json/value.js";
import { type ProblemData, problemOf } from "../../../../src/base/report/problem.js";
import { call as ask } from "../../api/client.js";
import { Button, CopyButton } from "../../kit/Button.js";
import { Dialog } from "../../kit/Dialog.js";
import { ProblemView } from "../../kit/explanations.js";
import { useCommands } from "../../state/commands.js";
import { useText } from "../../text/index.js";

export interface AnsweredCall {
  serverId: string;
  method: string;
  params?: JsonObject;
  /** One of these two, as it arrived. `error` is a JSON-RPC error. */
  result?: JsonObject;
  error?: JsonObject;
}

const SaveTestDialog = lazy(() => import("./save/SaveTestDialog.js"));

const HAS_COMMAND = ["tools/call", "resources/read", "prompts/get"];
/** These belong to one connection, and mean nothing on another. */
const NOT_REPEATABLE = /^(?:initialize$|tasks\/|subscriptions\/)/;

/** "Save as test" and "Copy as command", for a toolbar. */
export function ResultActions({ call }: { call: AnsweredCall }): ReactNode {
  const { common, tests: text } = useText();
  // The call as it was when the dialog opened, whatever the view goes on to show.
  const [saving, setSaving] = useState<AnsweredCall>();
  const [problem, setProblem] = useState<ProblemData>();
  const canSave = !NOT_REPEATABLE.test(call.method);
  useCommands(() =>
    canSave ? [{ title: text.saveAsTest, group: common.groups.action, run: () => setSaving(call) }] : [],
  );
  const commandLine = (): Promise<string | undefined> =>
    ask("keep.command", call).catch((error: unknown) => void setProblem(problemOf(error)));
  return (
    <span className="row">
      {canSave && (
        <Button look="quiet" icon={FlaskConical} onClick={() => setSaving(call)}>
          {text.saveAsTest}
        </Button>
      )}
      {HAS_COMMAND.includes(call.method) && <CopyButton label={text.copyAsCommand} text={commandLine} />}
      <Suspense>{saving && <SaveTestDialog call={saving} onClose={() => setSaving(undefined)} />}</Suspense>
      {problem && (
        <Dialog title={text.copyAsCommand} onClose={() => setProblem(undefined)}>
          <ProblemView problem={problem} />
        </Dialog>
      )}
    </span>
  );
}
