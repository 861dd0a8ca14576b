import { AppWindow } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { declaresApps, viewOf } from "../../../../src/wire/protocol/apps.js";
import { Button } from "../../kit/Button.js";
import { type ServerView, useListing } from "../../state/servers.js";
import { useText } from "../../text/index.js";

// The host and the SDK are large, and most servers have no view.
const AppPane = lazy(async () => ({ default: (await import("./AppPane.js")).AppPane }));

/** The view of a call's result, if its tool has one. */
export function ToolApp({ server, tool, callId }: { server: ServerView; tool: string; callId: number }): ReactNode {
  const { apps } = useText();
  const [isClosed, setClosed] = useState(false);
  const view = viewOf(useListing(server, "tools").data?.items.find(({ name }) => name === tool));
  if (!view || !declaresApps(server.info?.clientCapabilities)) return null;
  if (isClosed) {
    return (
      <div className="row">
        <Button icon={AppWindow} onClick={() => setClosed(false)}>
          {apps.show}
        </Button>
      </div>
    );
  }
  return (
    <Suspense>
      <AppPane serverId={server.id} callId={callId} uri={view.uri} onClose={() => setClosed(true)} />
    </Suspense>
  );
}
