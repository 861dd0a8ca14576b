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
import { useChoices } from "../reports/choices.js";
import { NewFileDialog } from "../reports/NewFileDialog.js";
import { CheckFrame } from "./CheckFrame.js";

const FIRST_NAME = "contract.json";

export function DiffView({ server }: { server: ServerView }): ReactNode {
  const text = useText().checks;
  const { data: files, problem, reload: reloadAll } = useQuery("snapshots.list", {});
  const { data: own, reload: reloadOwn } = useQuery(
    "snapshots.list",
    { serverId: server.id },
    { version: server.name },
  );
  const [remembered, remember] = useChoices(`diff ${server.identity}`, { file: "" });
  const file = useRoute().item ?? files?.find((each) => each === remembered.file) ?? own?.[0];
  const others = (own && files?.filter((each) => !own.includes(each))) || [];
  const [isSaving, setSaving] = useState(false);
  const [saved, setSaved] = useState<{ file: string; unknown?: string[] }>();
  const [typedName, setName] = useState<string>();
  const name =
    typedName ?? (others.includes(FIRST_NAME) ? `${server.name.replace(/[^\w-]+/g, "-")}.${FIRST_NAME}` : FIRST_NAME);
  const reload = (): void => {
    reloadAll();
    reloadOwn();
  };
  const choose = (chosen: string): void => {
    remember({ file: chosen });
    go({ view: "diff", item: chosen }, { replace: true });
  };
  const replaces = files?.includes(name.trim()) === true;
  const save = async (signal: AbortSignal): Promise<void> => {
    const result = await call("snapshots.save", { serverId: server.id, file: name.trim(), replaces }, { signal });
    choose(result.file);
    setSaved(result);
    reload();
  };
  const compare = (chosen: string): Promise<unknown> => {
    setSaved(undefined);
    remember({ file: chosen });
    return call("checks.diff", { serverId: server.id, file: chosen });
  };
  return (
    <CheckFrame
      slot={{ kind: "diff", serverId: server.id }}
      subject={file}
      icon={GitCompareArrows}
      text={own?.length === 0 && file === undefined ? { ...text.diffView, ...text.noSnapshot } : text.diffView}
      start={file === undefined ? undefined : () => compare(file)}
    >
      {(file !== undefined || others.length > 0) && (
        <select
          aria-label={text.snapshot}
          value={file ?? ""}
          onFocus={reload}
          onChange={({ target }) => choose(target.value)}
        >
          {file === undefined && <option value="">{text.chooseSnapshot}</option>}
          {[...new Set([...(own ?? []), file])].map(
            (each) => each && !others.includes(each) && <option key={each}>{each}</option>,
          )}
          {others.length > 0 && (
            <optgroup label={text.ofOtherServers}>
              {others.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </optgroup>
          )}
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
