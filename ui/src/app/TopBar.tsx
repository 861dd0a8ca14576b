import { Moon, PanelBottom, PanelRight, Plus, Search, Sun, X } from "lucide-react";
import type { ReactNode } from "react";
import { visible } from "../../../src/base/text/escape.js";
import icon from "../../icon.svg";
import { useAction } from "../api/hooks.js";
import { ConnectionBadge, StateDot } from "../features/connect/ConnectionBadge.js";
import { Button, IconButton } from "../kit/Button.js";
import { MODIFIER } from "../kit/keys.js";
import { chosenLanguage, dockSide, isDockOpen, theme, toggleDock, toggleTheme } from "../state/preferences.js";
import { go, linkTo, placeOf, VIEW_NAMES, type ViewName } from "../state/route.js";
import { closeServer, labelOf, type ServerView, useCurrentServer, useServers } from "../state/servers.js";
import { useStore } from "../state/store.js";
import { useLanguage, useText } from "../text/index.js";
import { LANGUAGE_NAMES, LANGUAGES } from "../text/languages.js";
import { VIEWS_WITH_LOG } from "./views.js";

export function TopBar({ view, onOpenPalette }: { view: ViewName; onOpenPalette(): void }): ReactNode {
  const { common } = useText();
  const [servers = [], current] = [useServers(), useCurrentServer()];
  const shown = view === "connect" ? undefined : current;
  return (
    <header className="top-bar">
      <div className="server-bar">
        <h1 className="brand">
          <img src={icon} alt="" />
          <span>MCP Workbench</span>
        </h1>
        <nav className="server-tabs" aria-label={common.servers}>
          {servers.map((server) => (
            <ServerTab key={server.id} server={server} isCurrent={server === shown} />
          ))}
        </nav>
        <IconButton
          icon={Plus}
          label={common.addServer}
          aria-pressed={view === "connect"}
          onClick={() => go({ view: "connect" })}
        />
        <span className="grow" />
        <Button look="quiet" icon={Search} onClick={onOpenPalette}>
          <span className="unseen">{common.palette}</span>
          <kbd className="wide-only">{MODIFIER} K</kbd>
        </Button>
        <Preferences canDock={current !== undefined && VIEWS_WITH_LOG.includes(view)} />
      </div>
      <div className="view-bar">
        <nav className="view-tabs" aria-label={common.viewsLabel}>
          {VIEW_NAMES.filter((name) => name !== "connect").map((name) => (
            <a
              key={name}
              href={linkTo({ view: name })}
              aria-current={name === view ? "page" : undefined}
              ref={name === view ? scrollIntoView : undefined}
            >
              {common.views[name]} <Count view={name} server={current} />
            </a>
          ))}
        </nav>
        {shown && <ConnectionBadge server={shown} />}
      </div>
    </header>
  );
}

function ServerTab({ server, isCurrent }: { server: ServerView; isCurrent: boolean }): ReactNode {
  const { common } = useText();
  const remove = useAction(() => closeServer(server.id));
  return (
    <div className="server-tab" ref={isCurrent ? scrollIntoView : undefined}>
      <a
        className="row"
        href={linkTo(placeOf(server.id))}
        title={`${labelOf(server)}\n${server.address}`}
        aria-current={isCurrent || undefined}
      >
        <StateDot server={server} />
        <span className="ellipsis">{server.name}</span>
        {server.difference && <small className="mono ellipsis">{visible(server.difference)}</small>}
      </a>
      <IconButton icon={X} label={common.closeServer(labelOf(server))} onClick={() => remove.run()} />
    </div>
  );
}

function Count({ view, server }: { view: ViewName; server?: ServerView }): ReactNode {
  if (view !== "tools" && view !== "resources" && view !== "prompts") return null;
  const count = server?.lists[view].count;
  const templates = view === "resources" ? server?.lists.resourceTemplates.count : 0;
  return count !== undefined && <span className="count">{count + (templates ?? 0)}</span>;
}

function Preferences({ canDock }: { canDock: boolean }): ReactNode {
  const { common } = useText();
  const [language, isDark] = [useLanguage(), useStore(theme) === "dark"];
  return (
    <>
      <IconButton
        icon={useStore(dockSide) === "right" ? PanelRight : PanelBottom}
        label={common.dockedLog}
        aria-pressed={useStore(isDockOpen) && canDock}
        disabled={!canDock}
        onClick={toggleDock}
      />
      <IconButton icon={isDark ? Sun : Moon} label={common.toTheme[isDark ? "light" : "dark"]} onClick={toggleTheme} />
      <select
        className="language"
        aria-label={common.language}
        value={language}
        onChange={({ target }) => chosenLanguage.set(LANGUAGES[target.selectedIndex])}
      >
        {LANGUAGES.map((each) => (
          <option key={each} value={each} lang={each}>
            {LANGUAGE_NAMES[each]}
          </option>
        ))}
      </select>
    </>
  );
}

/** In a narrow window the tabs scroll. Scrolls again when the bar or the earlier tabs change width. */
function scrollIntoView(tab: HTMLElement | null): () => void {
  const bar = tab?.parentElement;
  const observer = new ResizeObserver(() => tab?.scrollIntoView({ block: "nearest", inline: "nearest" }));
  for (const element of bar ? [bar, ...bar.children] : []) observer.observe(element);
  return () => observer.disconnect();
}
