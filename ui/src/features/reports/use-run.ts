import { useState } from "react";
import type { Report } from "../../../../src/base/report/report.js";
import type { RunView } from "../../../../src/faces/web/runs/run.js";
import type { Slot } from "../../../../src/faces/web/runs/runs.js";
import { useWatch } from "../../api/hooks.js";

export type ShownRun = Omit<RunView, "from">;

/** Its report, whose tests lack their details. */
export function reportOf({ report, rows }: ShownRun): Report | undefined {
  return report && { ...report, tests: rows.map((row) => ({ ...row, assertionResults: [] })) };
}

/** The slot's latest run: `null` if it has had none, and absent until that is known. */
export function useRun(slot: Slot): ShownRun | null | undefined {
  const [run, setRun] = useState<ShownRun | null>();
  useWatch("runs.watch", slot, (view) =>
    setRun((known) => view && { ...view, rows: (known?.rows.slice(0, view.from) ?? []).concat(view.rows) }),
  );
  return run;
}
