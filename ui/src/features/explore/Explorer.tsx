import "./explore.css";
import { ArrowLeft, type LucideIcon } from "lucide-react";
import { type ComponentType, type ReactNode, useRef, useState } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import type { CallKind, CallRow } from "../../../../src/faces/web/explore/call.js";
import type { Listing } from "../../../../src/services/client/catalogue.js";
import type { Query } from "../../api/hooks.js";
import { IconButton } from "../../kit/Button.js";
import { Empty } from "../../kit/notices.js";
import { Split } from "../../kit/Split.js";
import { go, useRoute } from "../../state/route.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { pickedCall, useCalls } from "./calls.js";
import { Drawer, DrawerButtons, useDrawer } from "./Drawer.js";
import { EntryList, type ListOptions } from "./EntryList.js";
import type { ListEntry } from "./entries.js";

export interface DetailProps {
  server: ServerView;
  entry: ListEntry;
  calls: CallRow[] | undefined;
  /** Leads back to the list, in a window too narrow for both. */
  back: ReactNode;
}

interface ExplorerProps extends Pick<ListOptions, "markOf" | "unlisted"> {
  server: ServerView;
  kind: CallKind;
  icon: LucideIcon;
  listings: Query<Listing>[];
  entries: ListEntry[];
  Detail: ComponentType<DetailProps>;
}

/** What the three views share: a list beside the selected entry, with the history and the parameter store below it. */
export function Explorer({ server, kind, icon, listings, entries, Detail, ...listOptions }: ExplorerProps): ReactNode {
  const { explore } = useText();
  const words = explore[kind];
  const [{ item }, calls, drawer] = [useRoute(), useCalls(server), useDrawer()];
  const detail = useRef<HTMLDivElement>(null);
  const [picked, setPicked] = useState<ListEntry>();
  // In a narrow window the list stays visible while the user only moves its selection.
  const [browsed, setBrowsed] = useState<string>();
  const named = entries.filter((each) => each.item === item);
  const isKnown = listings.every(({ data, problem }) => data ?? problem);
  const listed = (picked?.item === item && named[picked?.twin ?? 0]) || named[0];
  const entry = listed ?? (item !== undefined && isKnown ? listOptions.unlisted?.(item) : undefined);
  const select = (next: ListEntry): void => {
    setPicked(next);
    setBrowsed(next.item);
    pickedCall.set(undefined);
    go({ view: kind, item: next.item }, { replace: true });
  };
  const open = (how: "click" | "key"): void => {
    setBrowsed(undefined);
    const first = ".fields :is(input, textarea, select), .request textarea, [type=submit]";
    if (how === "key") requestAnimationFrame(() => detail.current?.querySelector<HTMLElement>(first)?.focus());
  };
  const back = (
    <IconButton className="icon back" icon={ArrowLeft} label={explore.back} onClick={() => setBrowsed(item)} />
  );
  return (
    <div className="pane explorer" data-shows={item === undefined || item === browsed ? "list" : "detail"}>
      <Split name="entries" initial={0.22} stackBelow={0}>
        <div className="pane">
          <Split name="drawer" direction="column" initial={0.55}>
            <EntryList
              {...{ server, kind, icon, listings, entries, ...listOptions }}
              selected={listed}
              onSelect={select}
              onOpen={open}
            />
            {drawer && (
              <Drawer name={drawer} server={server} calls={calls ?? []} onOpen={() => setBrowsed(undefined)} />
            )}
          </Split>
          <DrawerButtons calls={calls ?? []} />
        </div>
        <div className="pane" ref={detail}>
          {entry && <Detail key={`${entry.twin} ${entry.item}`} {...{ server, entry, calls, back }} />}
          {!entry && item !== undefined && isKnown && (
            <Empty icon={icon} title={explore.notListed(visible(item))} help={explore.notListedHelp}>
              {back}
            </Empty>
          )}
          {item === undefined && entries.length > 0 && <Empty icon={icon} title={words.choose} help={explore.keys} />}
        </div>
      </Split>
    </div>
  );
}
