import { FileText } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { groupBy } from "../../../../src/base/util/group-by.js";
import type { TestRow } from "../../../../src/faces/web/runs/run.js";
import { Dot } from "../../kit/marks.js";
import { VirtualList } from "../../kit/VirtualList.js";
import { useText } from "../../text/index.js";
import { OUTCOMES, outcomeOf } from "../reports/entries.js";
import { OutcomeMark } from "../reports/OutcomeMark.js";
import type { Drafts } from "./drafts.js";

interface SuiteListProps {
  files: string[];
  selected?: string;
  drafts: Drafts;
  /** Of the last run. */
  rows?: TestRow[];
  onSelect(file: string): void;
}

/** The project's suites, each marked with its worst outcome in the last run. */
export function SuiteList({ files, selected, drafts, rows, onSelect }: SuiteListProps): ReactNode {
  const text = useText().tests;
  const outcomes = useMemo(() => {
    const byFile = groupBy(rows ?? [], ({ location, suite }) => location?.file ?? suite);
    const worst = (own: TestRow[]) => OUTCOMES.find((outcome) => own.some((row) => outcomeOf(row) === outcome));
    return new Map([...byFile].map(([file, own]) => [file, worst(own)]));
  }, [rows]);
  return (
    <div className="pane suite-list">
      <VirtualList
        label={text.suites}
        count={files.length}
        rowHeight={26}
        selected={files.indexOf(selected ?? "")}
        onSelect={(index) => onSelect(files[index] ?? "")}
      >
        {(index) => {
          const file = files[index] ?? "";
          const [outcome, cut] = [outcomes.get(file), file.lastIndexOf("/")];
          return (
            <>
              {outcome ? <OutcomeMark outcome={outcome} /> : <FileText className="muted" />}
              <span className="grow ellipsis" title={file}>
                {file.slice(cut + 1)} <span className="muted">{file.slice(0, Math.max(0, cut))}</span>
              </span>
              {drafts.byFile[file] && <Dot tone="note" label={text.unsaved} />}
            </>
          );
        }}
      </VirtualList>
    </div>
  );
}
