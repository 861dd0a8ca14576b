import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { visible } from "../../../../../src/base/text/escape.js";
import type { InsertedTest } from "../../../../../src/faces/web/suites/keep/insert-test.js";
import { call } from "../../../api/client.js";
import { useAction } from "../../../api/hooks.js";
import { Button } from "../../../kit/Button.js";
import { Dialog } from "../../../kit/Dialog.js";
import { ProblemView } from "../../../kit/explanations.js";
import { Notice } from "../../../kit/notices.js";
import { go } from "../../../state/route.js";
import { useText } from "../../../text/index.js";
import { cursorTarget } from "../cursor-target.js";

/** Says where the test went. Running it calls the server again, so that waits for the user. */
export function SavedDialog({
  serverId,
  saved: { file, id, line },
  onClose,
}: {
  serverId: string;
  saved: InsertedTest;
  onClose(): void;
}): ReactNode {
  const { checks, tests: text } = useText();
  const open = (): void => {
    onClose();
    cursorTarget.set({ file, line, column: 1 });
    go({ view: "tests", item: file });
  };
  const running = useAction(() =>
    call("suites.run", { scope: { of: "file", file, testId: id }, secretsOf: serverId }).then(open),
  );
  return (
    <Dialog
      title={text.saveAsTest}
      onClose={onClose}
      actions={
        <>
          <Button onClick={open}>{text.openInTests}</Button>
          <Button icon={Play} disabled={running.isRunning} onClick={() => running.run()}>
            {text.runIt}
          </Button>
          <Button look="primary" data-autofocus onClick={onClose}>
            {checks.done}
          </Button>
        </>
      }
    >
      <Notice tone="good" role="status">
        <p>{visible(text.savedAs(id, file))}</p>
        <p className="muted">{text.savedHelp}</p>
      </Notice>
      <ProblemView problem={running.problem} />
    </Dialog>
  );
}
