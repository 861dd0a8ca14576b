import { type ReactNode, useId, useState } from "react";
import { useAction } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { Dialog } from "../../kit/Dialog.js";
import { ProblemView } from "../../kit/explanations.js";
import { CodeField } from "../../kit/inputs.js";
import { Spinner } from "../../kit/marks.js";
import { useText } from "../../text/index.js";

interface NewFileDialogProps {
  title: string;
  action: string;
  name: string;
  onName(name: string): void;
  /** The signal fires if the dialog is closed meanwhile. */
  create(signal: AbortSignal): Promise<void>;
  onClose(): void;
  children: ReactNode;
}

/** Asks for the name of a file in the project, and stays open, with the reason, if it cannot be written. */
export function NewFileDialog(props: NewFileDialogProps): ReactNode {
  const { title, action, name, onName, create, onClose, children } = props;
  const { common, checks: text } = useText();
  const form = useId();
  const [closing] = useState(() => new AbortController());
  const close = (): void => {
    closing.abort();
    onClose();
  };
  const creating = useAction(() => create(closing.signal).then(onClose));
  return (
    <Dialog
      title={title}
      onClose={close}
      actions={
        <>
          {creating.isRunning && <Spinner />}
          <Button onClick={close}>{common.cancel}</Button>
          <Button look="primary" type="submit" form={form} disabled={creating.isRunning}>
            {action}
          </Button>
        </>
      }
    >
      <form
        id={form}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          creating.run();
        }}
      >
        <CodeField label={text.file} hint={text.fileHint} data-autofocus value={name} onChange={onName} />
        {children}
      </form>
      <ProblemView problem={creating.problem} />
    </Dialog>
  );
}
