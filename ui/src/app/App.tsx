import "./app.css";
import { KeyRound } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useState } from "react";
import { linkState } from "../api/client.js";
import { useQuery } from "../api/hooks.js";
import { SignInBanner } from "../features/connect/SignInBanner.js";
import { QuestionDialogs } from "../features/explore/QuestionDialogs.js";
import { useDraftsGuard } from "../features/tests/drafts.js";
import { Empty, Notice } from "../kit/notices.js";
import { Split } from "../kit/Split.js";
import { dockSide, isDockOpen, theme } from "../state/preferences.js";
import { FIRST_VIEW, useRoute, type ViewName } from "../state/route.js";
import { useCurrentServer, useServers } from "../state/servers.js";
import { useStore } from "../state/store.js";
import { commandLanguage, useLanguage, useText } from "../text/index.js";
import { Palette } from "./Palette.js";
import { useShortcuts } from "./shortcuts.js";
import { TopBar } from "./TopBar.js";
import { Dock, VIEWS_WITH_LOG, View } from "./views.js";

export function App(): ReactNode {
  const { common } = useText();
  const [link, servers] = [useStore(linkState), useServers()];
  useDocumentSettings();
  if (link === "refused") {
    return (
      <main className="app pane">
        <Empty icon={KeyRound} title={common.refused} help={common.refusedHelp} />
      </main>
    );
  }
  return (
    <div className="app pane">
      {link === "lost" && (
        <Notice tone="error" role="alert" isBanner>
          {common.lost} {common.lostHelp}
        </Notice>
      )}
      {servers && <Workbench />}
    </div>
  );
}

function Workbench(): ReactNode {
  const { common } = useText();
  const [route, server, side] = [useRoute(), useCurrentServer(), useStore(dockSide)];
  const [isPaletteOpen, setPaletteOpen] = useState(false);
  const view: ViewName = route.view ?? (server ? FIRST_VIEW : "connect");
  const hasDock = useStore(isDockOpen) && server !== undefined && VIEWS_WITH_LOG.includes(view);
  useShortcuts(() => setPaletteOpen((isOpen) => !isOpen));
  useEffect(() => {
    document.title = [common.views[view], view !== "connect" && server?.name, "MCP Workbench"]
      .filter(Boolean)
      .join(" · ");
  }, [common, view, server?.name]);
  return (
    <>
      <TopBar view={view} onOpenPalette={() => setPaletteOpen(true)} />
      <main className="pane">
        <SignInBanner />
        <Split name="dock" direction={side === "bottom" ? "column" : "row"} initial={0.66} stackBelow={900}>
          <View name={view} server={server} />
          {hasDock && <Dock server={server} />}
        </Split>
      </main>
      <QuestionDialogs />
      {isPaletteOpen && <Palette onClose={() => setPaletteOpen(false)} />}
    </>
  );
}

function useDocumentSettings(): void {
  const [colours, language] = [useStore(theme), useLanguage()];
  const { data: about } = useQuery("about", {});
  useDraftsGuard(about?.project);
  useEffect(() => commandLanguage.set(about?.language), [about]);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = colours;
    document.documentElement.lang = language;
  }, [colours, language]);
}
