import "./protocol.css";
import { Activity, Ban, SearchX } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import type { Source } from "../../../../src/faces/web/traffic/procedures.js";
import type { LogState } from "../../../../src/faces/web/traffic/summary.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Button, IconButton } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { Checkbox, SearchBox, Segments } from "../../kit/inputs.js";
import { Spinner } from "../../kit/marks.js";
import { Empty } from "../../kit/notices.js";
import { Split } from "../../kit/Split.js";
import { useCommands } from "../../state/commands.js";
import type { ServerView } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { useText } from "../../text/index.js";
import { Detail } from "./Detail.js";
import { type FeedView, selectionOf, useSearch } from "./feed.js";
import {
  chosenFilter,
  FILTERS,
  type Filter,
  type FilteredRows,
  filterRows,
  searchText,
  showsHousekeeping,
} from "./filters.js";
import { RowList } from "./RowList.js";

interface LogProps {
  source: Source;
  feed: FeedView;
  /** Where a request is sent again. */
  server?: ServerView;
  /** The end of the toolbar. */
  actions?: ReactNode;
  /** Shown under the toolbar. */
  notices?: ReactNode;
}

/** The rows of a server or a trace with their filters, and the detail of the one that is selected. */
export function Log({ source, feed: { rows, state, problem }, server, actions, notices }: LogProps): ReactNode {
  const { protocol, common } = useText();
  const [filter, query, withHousekeeping] = [useStore(chosenFilter), useStore(searchText), useStore(showsHousekeeping)];
  const { firstId = 1, shownFrom = 1, startedAt = 0 } = state ?? {};
  const hits = useSearch(source, query, firstId);
  const sifted = useMemo(
    () => filterRows(rows, { filter, shownFrom, withHousekeeping, hits: hits?.ids }),
    [rows, filter, shownFrom, withHousekeeping, hits],
  );
  const isSearching = query.trim() !== "" && !hits?.isComplete;
  const selection = selectionOf(source);
  const selectedId = useStore(selection);
  const selected = selectedId !== undefined && selectedId >= shownFrom ? rows[selectedId - firstId] : undefined;
  const frame = useRef<HTMLDivElement>(null);
  const focus = (selector: string): void => frame.current?.querySelector<HTMLElement>(selector)?.focus();
  const closeDetail = (): void => {
    selection.set(undefined);
    focus("[role=listbox]");
  };
  const clearing = useAction((isCleared: boolean) => call("traffic.clear", { source, isCleared }));
  useCommands(() => [{ title: protocol.clear, group: common.groups.action, run: () => clearing.run(true) }]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears a key from the controls inside it
    <div
      ref={frame}
      className="pane log"
      onKeyDown={({ key, target }) => {
        if (key === "Escape" && selected && !(target as Element).closest("dialog, [type=search]")) closeDetail();
      }}
    >
      <div className="toolbar log-toolbar">
        <IconButton icon={Ban} label={protocol.clear} onClick={() => clearing.run(true)} />
        <Filters filter={filter} problems={sifted.problems} />
        <SearchBox
          label={protocol.search}
          value={query}
          onChange={searchText.set}
          onKeyDown={({ key }) => (key === "ArrowDown" || key === "Enter") && focus("[role=listbox]")}
        />
        <span className="row log-actions">{actions}</span>
      </div>
      <div className="log-notices">
        {notices}
        <ProblemView problem={problem ?? hits?.problem ?? clearing.problem} />
      </div>
      <Split name="log-detail" initial={0.52} stackBelow={720}>
        <div className="pane">
          {sifted.shown.length > 0 ? (
            <RowList
              rows={sifted.shown}
              startedAt={startedAt}
              showsConnections={sifted.hasSeveralConnections}
              selectedId={selected?.id}
              onSelect={selection.set}
              onEnter={() => focus(".log-detail .scroll")}
            />
          ) : (
            <div className="scroll pane">{state && !isSearching && <NoRows total={sifted.total} state={state} />}</div>
          )}
          {state && (
            <Tally sifted={sifted} state={state} isSearching={isSearching} onUnclear={() => clearing.run(false)} />
          )}
        </div>
        {selected && (
          <Detail source={source} row={selected} startedAt={startedAt} server={server} onClose={closeDetail} />
        )}
      </Split>
    </div>
  );
}

function Filters({ filter, problems }: { filter: Filter; problems: number }): ReactNode {
  const { filters, filterLabel, count } = useText().protocol;
  const counted = problems > 0 ? count(problems) : "";
  const problemsChoice = (
    <>
      {filters.problems} {counted && <b className="log-problem-count">{counted}</b>}
    </>
  );
  return (
    <>
      <Segments
        label={filterLabel}
        choices={{ ...filters, problems: problemsChoice }}
        value={filter}
        onChange={chosenFilter.set}
      />
      {/* The styles show this in place of the segments where they do not fit. */}
      <select
        aria-label={filterLabel}
        value={filter}
        onChange={({ target }) => chosenFilter.set(target.value as Filter)}
      >
        {FILTERS.map((each) => (
          <option key={each} value={each}>
            {each === "problems" ? `${filters[each]} ${counted}` : filters[each]}
          </option>
        ))}
      </select>
    </>
  );
}

function NoRows({ total, state: { trace, shownFrom } }: { total: number; state: LogState }): ReactNode {
  const { protocol, common } = useText();
  const [filter, query] = [useStore(chosenFilter), useStore(searchText)];
  if (trace?.phase === "reading" || (trace?.problem && total === 0)) return null;
  if (total === 0 && shownFrom > 1) return <Empty icon={Ban} title={protocol.cleared} help={protocol.clearedHelp} />;
  if (total === 0) {
    const help = trace ? protocol.emptyTraceHelp[trace.phase] : protocol.emptyHelp;
    return <Empty icon={Activity} title={protocol.empty} help={help} />;
  }
  const showAll = (): void => {
    chosenFilter.set("all");
    searchText.set("");
  };
  const isFine = filter === "problems" && query.trim() === "";
  return (
    <Empty icon={isFine ? undefined : SearchX} title={isFine ? protocol.noProblems : common.noMatch}>
      <Button onClick={showAll}>{protocol.showAll}</Button>
    </Empty>
  );
}

interface TallyProps {
  sifted: FilteredRows;
  state: LogState;
  isSearching: boolean;
  onUnclear(): void;
}

function Tally({
  sifted: { shown, total, problems, housekeeping },
  state,
  isSearching,
  onUnclear,
}: TallyProps): ReactNode {
  const { protocol } = useText();
  const withHousekeeping = useStore(showsHousekeeping);
  const { firstId, shownFrom, trace } = state;
  return (
    <div className="log-tally">
      <span>{protocol.tally(shown.length, total)}</span>
      {problems > 0 && (
        <span className="toned" data-tone="error">
          {protocol.problems(problems)}
        </span>
      )}
      {isSearching && <Spinner />}
      {firstId > 1 && (
        <span className="toned" data-tone="warning" title={protocol.droppedHelp(!trace)}>
          {protocol.dropped(firstId - 1)}
        </span>
      )}
      {shownFrom > firstId && (
        <button type="button" className="link-button" onClick={onUnclear}>
          {protocol.showCleared}
        </button>
      )}
      <span className="grow" />
      {housekeeping > 0 && (
        <Checkbox
          label={protocol.showHousekeeping(housekeeping)}
          checked={withHousekeeping}
          onChange={({ target }) => showsHousekeeping.set(target.checked)}
        />
      )}
    </div>
  );
}
