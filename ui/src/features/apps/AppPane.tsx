import "./apps.css";
import { Maximize2, PictureInPicture2, Smartphone, X } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import type { DisplayMode } from "../../../../src/engines/apps/view/log.js";
import type { ShownView } from "../../../../src/faces/web/apps/show.js";
import { useWatch } from "../../api/hooks.js";
import { IconButton } from "../../kit/Button.js";
import { FindingList, ProblemView } from "../../kit/explanations.js";
import { Notice } from "../../kit/notices.js";
import { theme as chosenTheme } from "../../state/preferences.js";
import { Store, useStore } from "../../state/store.js";
import { useLanguage, useText } from "../../text/index.js";
import { Requests } from "./Requests.js";
import { FIRST_STATE, ViewSession } from "./session.js";

const MODE_ICONS = { fullscreen: Maximize2, pip: PictureInPicture2 };
const isPhoneWidth = new Store(false);

interface AppProps {
  serverId: string;
  uri: string;
  onClose(): void;
}

export function AppPane({ callId, ...props }: AppProps & { callId: number }): ReactNode {
  const [view, setView] = useState<ShownView>();
  const problem = useWatch("apps.show", { serverId: props.serverId, id: callId }, setView);
  if (problem) return <ProblemView problem={problem} />;
  return view && <Frame key={view.sandboxUrl} view={view} {...props} />;
}

function Frame({ serverId, uri, view, onClose }: AppProps & { view: ShownView }): ReactNode {
  const { apps } = useText();
  const [store] = useState(() => new Store(FIRST_STATE));
  const { displayMode, displayModes, asked, link, findings, isBlank, isSilent } = useStore(store);
  const [theme, locale, isPhone] = [useStore(chosenTheme), useLanguage(), useStore(isPhoneWidth)];
  const platform = isPhone ? "mobile" : "web";
  const [section, stage] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const session = useRef<ViewSession>(undefined);
  const setMode = (mode: DisplayMode): void => store.update((state) => ({ ...state, displayMode: mode }));

  // biome-ignore lint/correctness/useExhaustiveDependencies: a view loads once, and is then told of changes
  useLayoutEffect(() => {
    const started = stage.current && new ViewSession(stage.current, serverId, view, store, { theme, platform, locale });
    session.current = started ?? undefined;
    return () => void started?.close();
  }, []);
  // The top layer lifts it out of its pane without moving it, which would reload the frame.
  useLayoutEffect(() => {
    if (displayMode !== "inline") section.current?.togglePopover(true);
  }, [displayMode, section]);
  useEffect(
    () => session.current?.update({ theme, platform, locale, displayMode }),
    [theme, platform, locale, displayMode],
  );

  return (
    <>
      <section
        ref={section}
        className="tool-app"
        aria-label={apps.title}
        popover={displayMode === "inline" ? undefined : "manual"}
        data-mode={displayMode}
        onKeyDown={({ key }) => key === "Escape" && setMode("inline")}
      >
        <div className="toolbar">
          <h3 className="caption">{apps.title}</h3>
          <code className="grow ellipsis muted">{visible(uri)}</code>
          <IconButton
            icon={Smartphone}
            label={apps.phone}
            aria-pressed={isPhone}
            onClick={() => isPhoneWidth.set(!isPhone)}
          />
          {(["pip", "fullscreen"] as const).map((mode) => (
            <IconButton
              key={mode}
              icon={MODE_ICONS[mode]}
              label={apps.modes[mode]}
              disabled={!displayModes.includes(mode) && displayMode !== mode}
              aria-pressed={displayMode === mode}
              onClick={() => setMode(displayMode === mode ? "inline" : mode)}
            />
          ))}
          <IconButton icon={X} label={apps.close} onClick={onClose} />
        </div>
        <div className="stack app-notices">
          <Requests
            asked={asked}
            link={link}
            onAllowAlways={(name) => session.current?.allow(name)}
            onDismissLink={() => store.update((state) => ({ ...state, link: undefined }))}
          />
          {isSilent && <Notice tone="warning">{apps.silent}</Notice>}
          {isBlank && <FindingList findings={findings.slice(0, 1)} />}
        </div>
        <div ref={stage} className="app-stage" data-platform={platform} />
      </section>
      <FindingList findings={findings.slice(isBlank ? 1 : 0)} />
      <details className="frames">
        <summary>{apps.policy}</summary>
        <pre className="well">{view.policy.replaceAll("; ", ";\n")}</pre>
      </details>
    </>
  );
}
