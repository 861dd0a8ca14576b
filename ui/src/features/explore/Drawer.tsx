import { History, RotateCw, Trash2, Variable } from "lucide-react";
import type { ReactNode } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import type { CallRow } from "../../../../src/faces/web/explore/call.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Button, IconButton } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { Dot } from "../../kit/marks.js";
import { Empty } from "../../kit/notices.js";
import { VirtualList } from "../../kit/VirtualList.js";
import { useCommands } from "../../state/commands.js";
import { useRoute } from "../../state/route.js";
import type { ServerView } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { oneOf, stored } from "../../state/stored.js";
import { useLanguage, useText } from "../../text/index.js";
import { pickedCall, rerunCall, STATE_TONES, showCall, shownCall } from "./calls.js";
import { ItemName } from "./ItemName.js";
import { forget, useParameters } from "./memory/parameters.js";
import { ParameterStore } from "./ParameterStore.js";

type DrawerName = "history" | "parameters";

const openDrawer = stored("mcpwb:drawer", oneOf(["history", "parameters", undefined] as const, undefined));

export function useDrawer(): DrawerName | undefined {
  return useStore(openDrawer);
}

export function DrawerButtons({ calls }: { calls: CallRow[] }): ReactNode {
  const { common, explore } = useText();
  const [open, parameters] = [useDrawer(), useParameters()];
  useCommands(() =>
    [
      { title: explore.history.show, run: () => openDrawer.set("history") },
      { title: explore.parameters.show, run: () => openDrawer.set("parameters") },
      { title: explore.parameters.clear, run: () => forget() },
    ].map((command) => ({ ...command, group: common.groups.action })),
  );
  const buttons = [
    { name: "history", icon: History, count: calls.length },
    { name: "parameters", icon: Variable, count: parameters.length },
  ] as const;
  return (
    <div className="toolbar drawer-buttons">
      {buttons.map(({ name, icon, count }) => (
        <Button
          key={name}
          look="quiet"
          icon={icon}
          aria-pressed={open === name}
          onClick={() => openDrawer.set(open === name ? undefined : name)}
        >
          {`${explore[name].title} ${count}`}
        </Button>
      ))}
    </div>
  );
}

interface DrawerProps {
  name: DrawerName;
  server: ServerView;
  calls: CallRow[];
  onOpen(): void;
}

export function Drawer(props: DrawerProps): ReactNode {
  return (
    <section className="pane drawer" aria-label={useText().explore[props.name].title}>
      {props.name === "history" ? <CallHistory {...props} /> : <ParameterStore server={props.server} />}
    </section>
  );
}

function CallHistory({ server, calls, onOpen }: DrawerProps): ReactNode {
  const { history, result } = useText().explore;
  const [{ view, item }, picked, language] = [useRoute(), useStore(pickedCall), useLanguage()];
  const shown = shownCall(calls, picked, view, item);
  const rerun = useAction((row: CallRow) => rerunCall(server, row));
  const clear = useAction(() => call("calls.clear", { serverId: server.id }));
  const clock = new Intl.DateTimeFormat(language, { timeStyle: "medium", hourCycle: "h23" });
  const rowOf = (row: CallRow): ReactNode => (
    <div className="grow two-lines">
      <div className="row">
        <Dot tone={STATE_TONES[row.state]} label={result.states[row.state]} />
        <ItemName item={row.item} kind={row.kind} />
        <span className="muted">{clock.format(row.startedAt)}</span>
      </div>
      <div className="muted ellipsis history-preview">{visible(row.preview)}</div>
    </div>
  );
  return (
    <>
      <div className="toolbar">
        <h3 className="grow caption">{history.title}</h3>
        <IconButton icon={RotateCw} label={history.rerun} disabled={!shown} onClick={() => shown && rerun.run(shown)} />
        <IconButton icon={Trash2} label={history.clear} disabled={calls.length === 0} onClick={() => clear.run()} />
      </div>
      <ProblemView problem={rerun.problem ?? clear.problem} />
      {calls.length === 0 ? (
        <Empty title={history.none} />
      ) : (
        <VirtualList
          label={history.title}
          count={calls.length}
          rowHeight={40}
          selected={shown ? calls.indexOf(shown) : -1}
          onSelect={(index) => calls[index] && showCall(calls[index])}
          onOpen={onOpen}
        >
          {(index) => calls[index] && rowOf(calls[index])}
        </VirtualList>
      )}
    </>
  );
}
