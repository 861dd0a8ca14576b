import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { usageProblem } from "../../../base/report/problem.js";
import { FORMATS } from "../../../services/reporters/formats.js";
import { type Invocation, procedure, watchState } from "../rpc/procedure.js";
import type { RunView } from "./run.js";
import { keyOf, RUN_KINDS } from "./runs.js";

/** Results that come faster than this are sent together, so that the app draws once for many. */
const PAUSE_MS = 80;

const ofRun = z.object({ runId: z.string() });

// A Report is masked already. Masking it again would spoil a witness that has a `password`.
export const runProcedures = {
  "runs.watch": procedure({
    input: z.object({ kind: z.enum(RUN_KINDS), serverId: z.string().optional() }),
    isUnmasked: true,
    run(slot, invocation: Invocation<RunView | null>) {
      const { runs } = invocation.workspace;
      const changes = {
        add: (listener: () => void) => runs.changes.add((changed) => keyOf(changed) === keyOf(slot) && listener()),
      };
      const emit = (view: RunView | null): Promise<void> => invocation.emit(view).then(() => sleep(PAUSE_MS));
      let sent = { id: "", rows: 0 };
      return watchState({ ...invocation, emit }, changes, () => {
        const run = runs.latest(slot);
        if (!run) return null;
        const view = run.view(run.id === sent.id ? sent.rows : 0);
        sent = { id: run.id, rows: run.tests.length };
        return view;
      });
    },
  }),
  "runs.test": procedure({
    input: ofRun.extend({ index: z.int().nonnegative() }),
    isUnmasked: true,
    run: ({ runId, index }, { workspace }) => workspace.runs.get(runId).tests[index],
  }),
  "runs.cancel": procedure({
    input: ofRun,
    run: ({ runId }, { workspace }) => workspace.runs.get(runId).cancel(),
  }),
  "runs.export": procedure({
    input: ofRun.extend({ format: z.enum(["html", "json"]) }),
    isUnmasked: true,
    run({ runId, format }, { workspace }) {
      const { report } = workspace.runs.get(runId);
      if (!report) throw usageProblem("That run has no report.");
      return FORMATS[format].render(report);
    },
  }),
};
