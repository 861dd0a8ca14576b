import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { Json } from "../../../base/json/value.js";
import { describeTarget } from "../../../wire/target/target.js";
import { headerLine } from "../../../wire/trace/trace-lines.js";
import { type Invocation, noInput, procedure } from "../rpc/procedure.js";
import { ofServer } from "../servers/procedures.js";
import type { Workspace } from "../workspace.js";
import { detailOf, lineOf, rowOf } from "./detail.js";
import { findTraces } from "./find-traces.js";
import { serversFitting } from "./recorded-server.js";
import { draftOf, send, unmask } from "./resend.js";
import type { RowStore } from "./row-store.js";
import { searchFor } from "./search.js";
import type { RowBatch } from "./summary.js";

const ofTrace = z.object({ trace: z.string() });
const ofSource = z.object({ source: z.union([ofServer, ofTrace]) });
const ofRow = ofSource.extend({ id: z.number() });

/** Whose rows: a server's, or a trace's. */
export type Source = z.infer<typeof ofSource>["source"];

const EXPORT_PART_LENGTH = 1024 * 1024;

export const trafficProcedures = {
  "traffic.watch": procedure({
    input: ofSource,
    run: ({ source }, { workspace, signal, emit }: Invocation<RowBatch & { isFirst: boolean }>) =>
      using(workspace, source, async (rowStore) => {
        let isFirst = true;
        for await (const { rows } of rowStore.batches(signal)) {
          await emit({ state: rowStore.state, rows: rows.map(({ summary }) => summary), isFirst });
          isFirst = false;
        }
      }),
  }),
  /** Emits the ids of the rows that match, and goes on with new rows. */
  "traffic.search": procedure({
    input: ofSource.extend({ query: z.string() }),
    run: ({ source, query }, { workspace, signal, emit }: Invocation<{ ids: number[]; isCaughtUp: boolean }>) =>
      using(workspace, source, async (rowStore) => {
        const matches = searchFor(rowStore, query);
        for await (const { rows, isCaughtUp } of rowStore.batches(signal)) {
          await emit({ ids: rows.filter(matches).map(({ summary }) => summary.id), isCaughtUp });
        }
      }),
  }),
  "traffic.detail": procedure({
    input: ofRow,
    isUnmasked: true,
    run: ({ source, id }, { workspace }) =>
      using(workspace, source, (rowStore) => detailOf(rowStore, rowOf(rowStore, id))),
  }),
  "traffic.clear": procedure({
    input: ofSource.extend({ isCleared: z.boolean() }),
    run: ({ source, isCleared }, { workspace }) =>
      using(workspace, source, (rowStore) => rowStore.setCleared(isCleared)),
  }),
  /** Emits a trace file in parts. */
  "traffic.export": procedure({
    input: ofServer,
    isUnmasked: true,
    run: (source, { workspace, signal, emit }: Invocation<string>) =>
      using(workspace, source, async (rowStore) => {
        let part = headerLine({ startedAt: new Date(rowStore.state.startedAt).toISOString() });
        for (const event of rowStore.events()) {
          part += lineOf(rowStore, event);
          if (part.length < EXPORT_PART_LENGTH) continue;
          await emit(part);
          await nextTurn();
          signal.throwIfAborted();
          part = "";
        }
        await emit(part);
      }),
  }),
  /** A row's request, to edit or to save as a test. `hasSecrets`: a resend must restore masked values. */
  "traffic.draft": procedure({
    input: ofRow,
    run: ({ source, id }, { workspace }) =>
      using(workspace, source, (rowStore) => {
        const draft = draftOf(rowStore, rowOf(rowStore, id));
        return { ...draft, hasSecrets: rowStore.redactor.data(draft) !== draft };
      }),
  }),
  /** Where a row's request went, and which of the open servers that is. */
  "traffic.recipient": procedure({
    input: ofRow,
    run: ({ source, id }, { workspace }) =>
      using(workspace, source, (rowStore) => {
        const { target } = rowOf(rowStore, id);
        const fitting = target ? serversFitting(target, workspace.servers.all) : [];
        return { address: target && describeTarget(target), serverIds: fitting.map((server) => server.id) };
      }),
  }),
  /** Emits the id of the new row, which shows the outcome. Sends nothing if a masked value cannot be restored. */
  "traffic.resend": procedure({
    input: ofRow.extend({
      serverId: z.string(),
      method: z.string().min(1),
      params: z.custom<Json>().optional(),
      sendsMasks: z.boolean().optional(),
    }),
    async run(input, { workspace, signal, emit }: Invocation<number>): Promise<{ masks: string[] }> {
      const { source, id, serverId, method } = input;
      const { connection } = workspace.servers.get(serverId);
      // The row may have been evicted while it was being edited.
      const original = await using(workspace, source, (rowStore) => {
        const row = rowStore.get(id);
        return row && draftOf(rowStore, row).params;
      });
      const edited = input.params === undefined ? undefined : unmask(input.params, original, workspace.redactor);
      if (edited && edited.masks.length > 0 && !input.sendsMasks) return { masks: edited.masks };
      workspace.redactor.addData(edited?.params);
      let isLogged = false;
      const stop = workspace.trafficStore.onRequest(serverId, ({ summary }) => {
        if (isLogged || summary.name !== method) return;
        isLogged = true;
        summary.isResent = true;
        void emit(summary.id);
      });
      try {
        await send(connection, { method, params: edited?.params }, signal);
      } catch (error) {
        if (!isLogged) throw error;
      } finally {
        stop();
      }
      return { masks: [] };
    },
  }),
  "traces.list": procedure({ input: noInput, run: (_, { workspace }) => findTraces(workspace.project) }),
  "traces.forget": procedure({
    input: ofTrace,
    run: ({ trace }, { workspace }) => workspace.trafficStore.traces.forget(trace),
  }),
  "traces.beginUpload": procedure({
    input: z.object({ name: z.string() }),
    run: ({ name }, { workspace }) => workspace.trafficStore.traces.beginUpload(name),
  }),
  "traces.continueUpload": procedure({
    input: ofTrace.extend({ base64: z.string(), isLast: z.boolean() }),
    run: ({ trace, base64, isLast }, { workspace }) =>
      workspace.trafficStore.traces.continueUpload(trace, Buffer.from(base64, "base64"), isLast),
  }),
};

async function using<T>(
  { servers, trafficStore }: Workspace,
  source: Source,
  work: (rowStore: RowStore) => T | Promise<T>,
): Promise<T> {
  return "trace" in source
    ? trafficStore.traces.using(source.trace, work)
    : work(trafficStore.rowStoreOf(servers.get(source.serverId).id));
}
