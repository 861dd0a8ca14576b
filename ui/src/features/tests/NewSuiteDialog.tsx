import { type ReactNode, useState } from "react";
import { call } from "../../api/client.js";
import { Segments } from "../../kit/inputs.js";
import { labelOf, type ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { NewFileDialog } from "../reports/NewFileDialog.js";
import { unusedFileName } from "./file-name.js";

interface NewSuiteDialogProps {
  server?: ServerView;
  files: string[];
  onCreated(created: { file: string; notes: string[] }): void;
  onClose(): void;
}

export function NewSuiteDialog({ server, files, onCreated, onClose }: NewSuiteDialogProps): ReactNode {
  const text = useText().tests;
  const [name, setName] = useState(() => unusedFileName(files));
  const [kind, setKind] = useState<"generated" | "starter">(server ? "generated" : "starter");
  const create = async (signal: AbortSignal): Promise<void> => {
    const input = { file: name.trim(), serverId: server?.id, isGenerated: kind === "generated" };
    onCreated(await call("suites.create", input, { signal }));
  };
  return (
    <NewFileDialog
      title={text.newSuite}
      action={text.create}
      name={name}
      onName={setName}
      create={create}
      onClose={onClose}
    >
      {server && <Segments<typeof kind> label={text.content} choices={text.kinds} value={kind} onChange={setKind} />}
      <p className="muted prose">{server ? text.kindHelp[kind](labelOf(server)) : text.demoStarter}</p>
    </NewFileDialog>
  );
}
