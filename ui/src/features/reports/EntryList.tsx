import { type CSSProperties, type ReactNode, useMemo } from "react";
import type { HostMatrix } from "../../../../src/base/report/host-matrix.js";
import { formatDuration, oneLine, truncate, visible } from "../../../../src/base/text/escape.js";
import { connectionText } from "../../../../src/services/reporters/common/summary.js";
import { VirtualList } from "../../kit/VirtualList.js";
import { useText } from "../../text/index.js";
import type { Entry, Group } from "./entries.js";
import { MatrixCells, MatrixHeader, MatrixLegend } from "./matrix.js";
import { OutcomeMark } from "./OutcomeMark.js";

interface EntryListProps {
  groups: Group[];
  /** With it, each row has a cell for each host. */
  matrix?: HostMatrix;
  selected: Entry;
  onSelect(entry: Entry): void;
}

const ROW_HEIGHT = 24;

export function EntryList({ groups, matrix, selected, onSelect }: EntryListProps): ReactNode {
  const text = useText().checks;
  const lines = useMemo(
    () => groups.flatMap((group) => (group.heading && group.entries[0] ? [group, ...group.entries] : group.entries)),
    [groups],
  );
  const at = lines.indexOf(selected);
  const select = (index: number): void => {
    // A heading cannot be selected, so the selection continues in the same direction.
    const line = [index, index === at - 1 ? index - 1 : -1, index + 1].map((each) => lines[each]).find(isEntry);
    if (line) onSelect(line);
  };
  const list = (
    <VirtualList label={text.results} count={lines.length} rowHeight={ROW_HEIGHT} selected={at} onSelect={select}>
      {(index) => {
        const line = lines[index];
        return isEntry(line) ? <EntryRow entry={line} matrix={matrix} /> : <Heading heading={line?.heading} />;
      }}
    </VirtualList>
  );
  if (!matrix) return list;
  return (
    <>
      <div className="pane matrix" style={{ "--hosts": matrix.hosts.length } as CSSProperties}>
        <MatrixHeader matrix={matrix} />
        {list}
      </div>
      <MatrixLegend />
    </>
  );
}

function isEntry(line: Entry | Group | undefined): line is Entry {
  return line !== undefined && "key" in line;
}

function Heading({ heading }: Pick<Group, "heading">): ReactNode {
  const text = useText().checks;
  if (typeof heading !== "object") return <b className="group-heading">{text.report.findings}</b>;
  if ("changes" in heading) return <b className="group-heading">{text.diff.headings[heading.changes]}</b>;
  return (
    <>
      <b className="group-heading ellipsis">{short(heading.suite)}</b>
      {heading.facts && <span className="grow ellipsis muted aside">{short(connectionText(heading.facts))}</span>}
    </>
  );
}

function EntryRow({ entry, matrix }: { entry: Entry; matrix?: HostMatrix }): ReactNode {
  const text = useText().checks;
  const mark = <OutcomeMark outcome={entry.outcome} />;
  if (entry.kind === "finding") {
    return (
      <>
        {mark}
        <span className="grow ellipsis">{short(entry.finding.message)}</span>
      </>
    );
  }
  const { testId, description = "", skipReason, durationMs, status } = entry.row;
  if (matrix && entry.matrix) {
    return (
      <>
        {mark}
        <code className="grow ellipsis">{entry.matrix.tool === undefined ? text.lint.server : short(testId)}</code>
        <MatrixCells row={entry.matrix} matrix={matrix} />
      </>
    );
  }
  return (
    <>
      {mark}
      <span className="grow ellipsis muted">
        <code className="test-id">{short(testId)}</code> {short(skipReason ?? description)}
      </span>
      {status !== "skipped" && durationMs >= 1 && <span className="muted figure">{formatDuration(durationMs)}</span>}
    </>
  );
}

function short(text: string): string {
  return visible(oneLine(truncate(text, 300)));
}
