import { type ReactNode, useId, useState } from "react";
import { truncate, visible } from "../../../../../src/base/text/escape.js";
import type { ShownItem } from "../../../../../src/faces/web/checks/whole-check.js";
import { call } from "../../../api/client.js";
import { useAction } from "../../../api/hooks.js";
import { Button } from "../../../kit/Button.js";
import { Dialog } from "../../../kit/Dialog.js";
import { ProblemView } from "../../../kit/explanations.js";
import { CodeField, Field } from "../../../kit/inputs.js";
import { useText } from "../../../text/index.js";

/** A server's baseline is the config's, or else the file into which a finding of it was last accepted. */
export interface BaselineChoice {
  configured?: string;
  chosen?: string;
  choose(file: string): void;
}

interface AcceptDialogProps {
  runId: string;
  item: ShownItem;
  baseline: BaselineChoice;
  onAccepted(): void;
  onClose(): void;
}

export function AcceptDialog({ runId, item, baseline, onAccepted, onClose }: AcceptDialogProps): ReactNode {
  const { common, checks, overview: text } = useText();
  const { configured, chosen = "mcp-baseline.json" } = baseline;
  const form = useId();
  const [reason, setReason] = useState("");
  const [file, setFile] = useState(configured ?? chosen);
  const accepting = useAction(async () => {
    await call("overview.accept", { runId, findings: item.acceptable, reason, file: file.trim() });
    if (!configured) baseline.choose(file.trim());
    onAccepted();
    onClose();
  });
  return (
    <Dialog
      title={text.accept}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>{common.cancel}</Button>
          <Button look="primary" type="submit" form={form} disabled={accepting.isRunning || reason.trim() === ""}>
            {text.confirm}
          </Button>
        </>
      }
    >
      <p className="prose">{visible(truncate(item.brief ?? item.message, 500))}</p>
      <p className="muted">{text.acceptHelp(item.acceptable.length)}</p>
      <form
        id={form}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          accepting.run();
        }}
      >
        <Field label={text.reason}>
          {(control) => (
            <input {...control} data-autofocus value={reason} onChange={({ target }) => setReason(target.value)} />
          )}
        </Field>
        <CodeField
          label={text.baseline}
          hint={configured ? text.ofConfig : checks.fileHint}
          readOnly={configured !== undefined}
          value={file}
          onChange={setFile}
        />
      </form>
      <ProblemView problem={accepting.problem} />
    </Dialog>
  );
}
