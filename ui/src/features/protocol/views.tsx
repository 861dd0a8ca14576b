import { Download, FileClock, FolderOpen, PanelBottom, PanelRight, RotateCw, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import { UPLOAD_PREFIX } from "../../../../src/faces/web/traffic/summary.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Button, IconButton } from "../../kit/Button.js";
import { Dialog } from "../../kit/Dialog.js";
import { ProblemView } from "../../kit/explanations.js";
import { Badge, Spinner } from "../../kit/marks.js";
import { Notice } from "../../kit/notices.js";
import { useCommands } from "../../state/commands.js";
import { dockSide, isDockOpen } from "../../state/preferences.js";
import { go, useRoute } from "../../state/route.js";
import type { ServerView } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { useText } from "../../text/index.js";
import { useFeed } from "./feed.js";
import { exportTrace, uploadTrace, useDroppedFile } from "./files.js";
import { Log } from "./Log.js";
import { TracePicker } from "./TracePicker.js";

/** The trace that the link names, or else the server's traffic, or else the way to a trace. */
export function ProtocolView({ server }: { server?: ServerView }): ReactNode {
  const { protocol, common } = useText();
  const { traces } = protocol;
  const { item: trace } = useRoute();
  const [isPicking, setPicking] = useState(false);
  const [round, setRound] = useState(0);
  const upload = useAction(uploadTrace);
  const { dismiss } = upload;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a failed upload says nothing about what is shown next
  useEffect(dismiss, [trace, round]);
  const isFileHeld = useDroppedFile((file) => {
    setPicking(false);
    upload.run(file);
  });
  useCommands(() => [{ title: traces.open, group: common.groups.action, run: () => setPicking(true) }]);
  const openButton = <IconButton icon={FolderOpen} label={traces.open} onClick={() => setPicking(true)} />;
  return (
    <div className="pane log-view" data-drop={isFileHeld ? traces.drop : undefined}>
      <div className="log-notices">
        <ProblemView problem={upload.problem}>
          <div>
            <Button onClick={dismiss}>{common.close}</Button>
          </div>
        </ProblemView>
      </div>
      {trace ? (
        <TraceLog
          key={`${round} ${trace}`}
          trace={trace}
          round={round}
          server={server}
          actions={openButton}
          onReopen={() => setRound(round + 1)}
        />
      ) : server ? (
        <ServerLog server={server} actions={openButton} />
      ) : (
        <div className="scroll">
          <div className="stack padded trace-start">
            <h1>{traces.open}</h1>
            <p className="muted">{traces.about}</p>
            <TracePicker onFile={upload.run} />
            <p className="muted trace-how">{traces.howToRecord}</p>
            <pre className="well">mcp-workbench record --output trace.ndjson -- node server.js</pre>
          </div>
        </div>
      )}
      {isPicking && (
        <Dialog title={traces.open} onClose={() => setPicking(false)}>
          <TracePicker onFile={upload.run} onChosen={() => setPicking(false)} />
        </Dialog>
      )}
    </div>
  );
}

export function DockedLog({ server }: { server: ServerView }): ReactNode {
  const { toDock } = useText().common;
  const other = useStore(dockSide) === "bottom" ? "right" : "bottom";
  const icon = other === "right" ? PanelRight : PanelBottom;
  const actions = (
    <>
      <IconButton icon={icon} label={toDock[other]} onClick={() => dockSide.set(other)} />
      <IconButton icon={X} label={toDock.closed} onClick={() => isDockOpen.set(false)} />
    </>
  );
  return <ServerLog server={server} actions={actions} />;
}

function ServerLog({ server, actions }: { server: ServerView; actions: ReactNode }): ReactNode {
  const { protocol, common } = useText();
  const source = { serverId: server.id };
  const exporting = useAction(() => exportTrace(server));
  useCommands(() => [{ title: protocol.export, group: common.groups.action, run: exporting.run }]);
  const exportButton = (
    <IconButton
      icon={Download}
      label={protocol.export}
      disabled={exporting.isRunning}
      onClick={() => exporting.run()}
    />
  );
  return (
    <Log
      source={source}
      feed={useFeed(source, 0)}
      server={server}
      notices={<ProblemView problem={exporting.problem} />}
      actions={
        <>
          {exportButton}
          {actions}
        </>
      }
    />
  );
}

interface TraceLogProps {
  trace: string;
  round: number;
  server?: ServerView;
  actions: ReactNode;
  onReopen(): void;
}

function TraceLog({ trace, round, server, actions, onReopen }: TraceLogProps): ReactNode {
  const { traces } = useText().protocol;
  const source = { trace };
  const feed = useFeed(source, round);
  const { name = trace, phase, problem, cutLine, hasUnjudged } = feed.state?.trace ?? {};
  const reopening = useAction(() => call("traces.forget", { trace }).then(onReopen));
  const notices = (
    <>
      <ProblemView problem={reopening.problem ?? problem}>
        {!trace.startsWith(UPLOAD_PREFIX) && (
          <div>
            <Button icon={RotateCw} onClick={() => reopening.run()}>
              {traces.reopen}
            </Button>
          </div>
        )}
      </ProblemView>
      {hasUnjudged && <Notice tone="warning">{traces.unjudged}</Notice>}
      {cutLine !== undefined && <Notice tone="warning">{traces.cutLine(cutLine)}</Notice>}
    </>
  );
  return (
    <>
      <div className="toolbar trace-bar">
        <FileClock />
        <h1 className="mono ellipsis">{visible(name)}</h1>
        {phase === "reading" && <Spinner />}
        {(phase === "following" || phase === "waiting") && (
          <Badge tone="good" title={traces.followingHelp}>
            {traces.following}
          </Badge>
        )}
        <span className="grow" />
        <Button look="quiet" icon={X} onClick={() => go({ view: "protocol" })}>
          {traces.close}
        </Button>
      </div>
      <Log source={source} feed={feed} server={server} actions={actions} notices={notices} />
    </>
  );
}
