import { Plug, Unplug } from "lucide-react";
import { type ComponentType, lazy, type ReactNode, Suspense } from "react";
import { ConnectView } from "../features/connect/ConnectView.js";
import { ServerPage } from "../features/connect/ServerPage.js";
import { WhenConnected } from "../features/connect/WhenConnected.js";
import { Button } from "../kit/Button.js";
import { Empty } from "../kit/notices.js";
import { go, useRoute, type ViewName } from "../state/route.js";
import { type ServerView, usePinnedServer } from "../state/servers.js";
import { useText } from "../text/index.js";
import { Boundary } from "./Boundary.js";

type OfServer = ComponentType<{ server: ServerView }>;

const checks = () => import("../features/checks/views.js");
const explore = () => import("../features/explore/views.js");
const protocol = () => import("../features/protocol/views.js");

const DockedLog = lazy(async () => ({ default: (await protocol()).DockedLog }));

/** These work with no server too. */
const FREE_VIEWS: Partial<Record<ViewName, ComponentType<{ server?: ServerView }>>> = {
  connect: ConnectView,
  protocol: lazy(async () => ({ default: (await protocol()).ProtocolView })),
  tests: lazy(async () => ({ default: (await import("../features/tests/TestsView.js")).TestsView })),
};

/** These need a server, and make connections of their own or none. */
const SERVER_VIEWS: Partial<Record<ViewName, OfServer>> = {
  server: ServerPage,
  conformance: lazy(async () => ({ default: (await checks()).ConformanceView })),
  lint: lazy(async () => ({ default: (await checks()).LintView })),
  diff: lazy(async () => ({ default: (await checks()).DiffView })),
};

/** These use the server's open connection, or are the first to be seen, and so say what became of it. */
const LIVE_VIEWS: Partial<Record<ViewName, OfServer>> = {
  check: lazy(async () => ({ default: (await checks()).CheckView })),
  tools: lazy(async () => ({ default: (await explore()).ToolsView })),
  resources: lazy(async () => ({ default: (await explore()).ResourcesView })),
  prompts: lazy(async () => ({ default: (await explore()).PromptsView })),
};

/** The log is docked beside these. The others make connections of their own, whose traffic is in their reports. */
export const VIEWS_WITH_LOG: ViewName[] = ["server", "tools", "resources", "prompts"];

/** A view is remounted for each server, so that no state carries over. */
export function View({ name, server }: { name: ViewName; server?: ServerView }): ReactNode {
  return (
    <Boundary key={`${name} ${name !== "connect" && `${server?.id} ${server?.identity}`}`}>
      <Suspense>
        <Content name={name} server={server} />
      </Suspense>
    </Boundary>
  );
}

export function Dock({ server }: { server: ServerView }): ReactNode {
  return (
    <section className="pane" aria-label={useText().common.dockedLog}>
      <Boundary key={server.id}>
        <Suspense>
          <DockedLog server={server} />
        </Suspense>
      </Boundary>
    </section>
  );
}

function Content({ name, server }: { name: ViewName; server?: ServerView }): ReactNode {
  const { common } = useText();
  const [Free, Own, Live] = [FREE_VIEWS[name], SERVER_VIEWS[name], LIVE_VIEWS[name]];
  const [isClosed, { item }] = [usePinnedServer(), useRoute()];
  const needsServer = !Free || (name === "protocol" && !item);
  if (isClosed && needsServer) return <Empty icon={Unplug} title={common.closed} help={common.closedHelp} />;
  if (Free) return <Free server={server} />;
  if (server && Own) return <Own server={server} />;
  if (server && Live) {
    return (
      <WhenConnected server={server}>
        <Live server={server} />
      </WhenConnected>
    );
  }
  return (
    <Empty icon={Plug} title={common.noServer} help={common.noServerHelp}>
      <Button look="primary" onClick={() => go({ view: "connect" })}>
        {common.addServer}
      </Button>
    </Empty>
  );
}
