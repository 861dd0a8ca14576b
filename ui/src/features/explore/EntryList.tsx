import { type LucideIcon, RefreshCw } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { oneLine, truncate, visible } from "../../../../src/base/text/escape.js";
import type { CallKind } from "../../../../src/faces/web/explore/call.js";
import type { Listing } from "../../../../src/services/client/catalogue.js";
import { declares, type ListName } from "../../../../src/wire/protocol/methods.js";
import { call } from "../../api/client.js";
import { type Query, useAction } from "../../api/hooks.js";
import { Button, IconButton } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { matcherFor, SearchBox } from "../../kit/inputs.js";
import { Badge, Spinner } from "../../kit/marks.js";
import { Empty } from "../../kit/notices.js";
import { indexAfter, VirtualList } from "../../kit/VirtualList.js";
import { useCommands } from "../../state/commands.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import type { ListEntry } from "./entries.js";
import { ItemName } from "./ItemName.js";
import { Scrolling } from "./Scrolling.js";

export interface ListOptions {
  server: ServerView;
  kind: CallKind;
  icon: LucideIcon;
  listings: Query<Listing>[];
  entries: ListEntry[];
  selected?: ListEntry;
  onSelect(entry: ListEntry): void;
  onOpen(how: "click" | "key"): void;
  /** Shown at the end of a row. */
  markOf?(entry: ListEntry): ReactNode;
  /** An entry for something that is not listed, if that can be asked for all the same. */
  unlisted?(item: string): ListEntry | undefined;
}

const ROW_HEIGHTS = { oneLine: 26, twoLines: 40 };
const LONGEST_LINE = 300;

export function EntryList(props: ListOptions): ReactNode {
  const { server, kind, icon, listings, entries, selected, onSelect, onOpen, markOf, unlisted } = props;
  const { common, explore } = useText();
  const words = explore[kind];
  const [query, setQuery] = useState("");
  const found = useMemo(() => search(entries, query), [entries, query]);
  const rowHeight = ROW_HEIGHTS[entries.some((entry) => entry.description ?? entry.title) ? "twoLines" : "oneLine"];
  const index = selected ? found.indexOf(selected) : -1;
  const refresh = useAction(async () => {
    const lists: ListName[] = kind === "resources" ? [kind, "resourceTemplates"] : [kind];
    await Promise.all(lists.map((list) => call("servers.list", { serverId: server.id, list, fresh: true })));
    for (const listing of listings) listing.reload();
  });
  useCommands(() => [{ title: explore.refresh, group: common.groups.action, run: refresh.run }]);
  const problems = [refresh.problem, ...listings.map(({ problem, data }) => problem ?? data?.problem)].filter(Boolean);
  const typed = found.length === 0 ? unlisted?.(query.trim()) : undefined;
  const take = (entry: ListEntry | undefined, how: "click" | "key"): void => {
    if (!entry) return;
    onSelect(entry);
    onOpen(how);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = event.key.startsWith("Arrow") ? found[indexAfter(event.key, index, found.length) ?? -1] : undefined;
    if (next) event.preventDefault();
    if (next) onSelect(next);
    const isEnter = event.key === "Enter" && !event.ctrlKey && !event.metaKey && !event.nativeEvent.isComposing;
    if (isEnter) take(found[Math.max(0, index)] ?? typed, "key");
  };
  const emptiness = (): ReactNode => {
    if (typed) {
      return (
        <Empty title={common.noMatch}>
          <Button onClick={() => take(typed, "click")}>{explore.resources.useUri}</Button>
        </Empty>
      );
    }
    if (entries.length > 0) return <Empty title={common.noMatch} />;
    if (problems.length > 0) return null;
    if (listings.some(({ isLoading }) => isLoading))
      return (
        <div className="empty">
          <Spinner />
        </div>
      );
    if (listings.some(({ data }) => !data)) return <Empty icon={icon} title={explore.notRead} />;
    const isDeclared = declares(server.info?.serverCapabilities ?? {}, kind);
    return <Empty icon={icon} title={words.none} help={isDeclared ? explore.emptyList : explore.undeclared(kind)} />;
  };
  return (
    <>
      <div className="toolbar">
        <SearchBox label={words.search} value={query} onChange={setQuery} onKeyDown={onKeyDown} />
        <IconButton icon={RefreshCw} label={explore.refresh} onClick={() => refresh.run()} />
      </div>
      {problems.length > 0 && (
        <Scrolling label={explore.listFailed} className="stack list-problems">
          <strong>{explore.listFailed}</strong>
          {problems.map((problem, at) => (
            <ProblemView key={at} problem={problem} />
          ))}
        </Scrolling>
      )}
      {found.length === 0 ? (
        emptiness()
      ) : (
        <VirtualList
          label={common.views[kind]}
          count={found.length}
          key={rowHeight}
          rowHeight={rowHeight}
          selected={index}
          onSelect={(at) => found[at] && onSelect(found[at])}
          onOpen={(_, how) => onOpen(how)}
        >
          {(at) => found[at] && <Row kind={kind} entry={found[at]} mark={markOf?.(found[at])} />}
        </VirtualList>
      )}
    </>
  );
}

function Row({ entry, kind, mark }: { entry: ListEntry; kind: CallKind; mark: ReactNode }): ReactNode {
  const { explore } = useText();
  const line = (text = ""): string => visible(oneLine(truncate(text, LONGEST_LINE)));
  return (
    <div className="grow two-lines">
      <div className="row">
        <ItemName item={entry.item} kind={kind} />
        {entry.hasTwin && <Badge tone="warning">{explore.twin}</Badge>}
        {mark}
      </div>
      <div className="muted ellipsis">{line(entry.description ?? entry.title)}</div>
    </div>
  );
}

/** Those that match by name come first. */
function search(entries: ListEntry[], query: string): ListEntry[] {
  const matches = matcherFor(query);
  const all = entries.filter(({ item, title = "", description = "" }) => matches(`${item} ${title} ${description}`));
  return [...all.filter(({ item }) => matches(item)), ...all.filter(({ item }) => !matches(item))];
}
