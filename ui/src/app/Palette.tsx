import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { textAt } from "../../../src/base/json/value.js";
import { visible } from "../../../src/base/text/escape.js";
import { LISTS, type ListName } from "../../../src/wire/protocol/methods.js";
import { Modal } from "../kit/Dialog.js";
import { matcherFor } from "../kit/inputs.js";
import { Empty } from "../kit/notices.js";
import { indexAfter, VirtualList } from "../kit/VirtualList.js";
import { type Command, offeredCommands } from "../state/commands.js";
import { chosenLanguage, dockSide, isDockOpen, theme } from "../state/preferences.js";
import { go, placeOf, VIEW_NAMES } from "../state/route.js";
import { labelOf, useCurrentServer, useListing, useServers } from "../state/servers.js";
import { type Text, useText } from "../text/index.js";
import { LANGUAGE_NAMES, LANGUAGES } from "../text/languages.js";

/** Finds any view, server, tool, resource, prompt or action by typing. */
export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const { common } = useText();
  const listId = useId();
  const [query, setQuery] = useState("");
  const [selected, setSelected] = useState(0);
  const matches = matcherFor(query);
  const all = useAllCommands().filter(({ title, group }) => matches(`${title} ${group}`));
  const isBest = ({ title }: Command): boolean => title.toLowerCase().startsWith(query.trim().toLowerCase());
  const found = [...all.filter(isBest), ...all.filter((command) => !isBest(command))];
  const run = (index: number): void => {
    onClose();
    found[index]?.run();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isEnter = event.key === "Enter" && !event.nativeEvent.isComposing && found.length > 0;
    const next = event.key.startsWith("Arrow") ? indexAfter(event.key, selected, found.length) : undefined;
    if (isEnter || next !== undefined) event.preventDefault();
    if (isEnter) run(selected);
    if (next !== undefined) setSelected(next);
  };
  return (
    <Modal label={common.palette} className="palette" isLight onClose={onClose}>
      <input
        role="combobox"
        aria-label={common.palette}
        aria-expanded={found.length > 0}
        aria-controls={listId}
        aria-activedescendant={found.length > 0 ? `${listId}-${selected}` : undefined}
        placeholder={common.palette}
        spellCheck={false}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setSelected(0);
        }}
        onKeyDown={onKeyDown}
      />
      {found.length === 0 ? (
        <Empty title={common.noMatch} />
      ) : (
        <VirtualList
          id={listId}
          label={common.palette}
          count={found.length}
          rowHeight={28}
          selected={selected}
          onSelect={setSelected}
          onOpen={run}
        >
          {(index) => (
            <>
              <span className="grow ellipsis">{visible(found[index]?.title ?? "")}</span>
              <span className="muted">{found[index]?.group}</span>
            </>
          )}
        </VirtualList>
      )}
    </Modal>
  );
}

function useAllCommands(): Command[] {
  const text = useText();
  const { views, groups } = text.common;
  return [
    ...offeredCommands(),
    ...VIEW_NAMES.map((view) => ({ title: views[view], group: groups.view, run: () => go({ view }) })),
    ...(useServers() ?? []).map((server) => ({
      title: labelOf(server),
      group: groups.server,
      run: () => go(placeOf(server.id)),
    })),
    ...useEntries("tools"),
    ...useEntries("resources"),
    ...useEntries("resourceTemplates"),
    ...useEntries("prompts"),
    ...settings(text),
  ];
}

function useEntries(list: ListName): Command[] {
  const group = useText().common.groups[list];
  const view = list === "resourceTemplates" ? "resources" : list;
  return (useListing(useCurrentServer(), list).data?.items ?? []).map((entry) => {
    const item = textAt(entry, LISTS[list].key) ?? "";
    return { title: item, group, run: () => go({ view, item }) };
  });
}

function settings({ common }: Text): Command[] {
  const dock = (side: "right" | "bottom"): void => {
    dockSide.set(side);
    isDockOpen.set(true);
  };
  return [
    { title: common.toTheme.dark, run: () => theme.set("dark") },
    { title: common.toTheme.light, run: () => theme.set("light") },
    { title: common.toDock.right, run: () => dock("right") },
    { title: common.toDock.bottom, run: () => dock("bottom") },
    { title: common.toDock.closed, run: () => isDockOpen.set(false) },
    ...LANGUAGES.map((each) => ({
      title: `${common.language}: ${LANGUAGE_NAMES[each]}`,
      run: () => chosenLanguage.set(each),
    })),
  ].map((setting) => ({ ...setting, group: common.groups.setting }));
}
