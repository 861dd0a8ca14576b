import { Camera, GitCompareArrows } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../../api/client.js";
import { useQuery } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { Notice } from "../../kit/notices.js";
import { go, useRoute } from "../../state/route.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { NewFileDialog } from "../reports/NewFileDialog.js";
import { CheckFrame } from "./CheckFrame.js";

export function DiffView({ server }: { server: ServerView }): ReactNode {
  const text = useText().checks;
  const { data: files, problem, reload } = useQuery("snapshots.list", {});
  const file = useRoute().item ?? files?.[0];
  const [isSaving, setSaving] = useState(false);
  const [saved, setSaved] = useState<{ file: string; unknown?: string[] }>();
  const [name, setName] = useState("contract.json");
  const replaces = files?.includes(name.trim()) === true;
  const save = async (signal: AbortSignal): Promise<void> => {
    const result = await call("snapshots.save", { serverId: server.id, file: name.trim(), replaces }, { signal });
    go({ view: "diff", item: result.file }, { replace: true });
    setSaved(result);
    reload();
  };
  const compare = (chosen: string): Promise<unknown> => {
    setSaved(undefined);
    return call("checks.diff", { serverId: server.id, file: chosen });
  };
  return (
    <CheckFrame
      slot={{ kind: "diff", serverId: server.id }}
      icon={GitCompareArrows}
      text={files?.length === 0 ? { ...text.diffView, ...text.noSnapshot } : text.diffView}
      start={file === undefined ? undefined : () => compare(file)}
    >
      {file !== undefined && (
        <select
          aria-label={text.snapshot}
          value={file}
          onFocus={reload}
          onChange={({ target }) => go({ view: "diff", item: target.value }, { replace: true })}
        >
          {[...new Set([...(files ?? []), file])].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      )}
      <Button icon={Camera} onClick={() => setSaving(true)}>
        {text.saveSnapshot}
      </Button>
      <span className="muted" role="status">
        {saved && text.savedSnapshot(saved.file)}
        {saved?.unknown && ` ${text.unknownLists(saved.unknown.join(", "))}`}
      </span>
      <ProblemView problem={problem} />
      {isSaving && (
        <NewFileDialog
          title={text.saveSnapshot}
          action={replaces ? text.replace : text.save}
          name={name}
          onName={setName}
          create={save}
          onClose={() => setSaving(false)}
        >
          {replaces ? <Notice tone="warning">{text.willReplace}</Notice> : <p className="muted">{text.snapshotHelp}</p>}
        </NewFileDialog>
      )}
    </CheckFrame>
  );
}
