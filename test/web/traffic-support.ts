import { vi } from "vitest";
import { socketTo, startUi, type UiOptions } from "../support/ui.js";

export const SERVER = { serverId: "1" };
export const PATIENTLY = { timeout: 50_000, interval: 20 };

type Socket = Awaited<ReturnType<typeof socketTo>>;

/** Follows a source's rows as the app does. */
export function follow({ start, call }: Socket, source: object) {
  const watching = start("traffic.watch", { source });
  const state = () => watching.events.at(-1)?.state;
  const rows = () => {
    const latest = new Map(watching.events.flatMap((batch) => batch.rows).map((row) => [row.id, row]));
    return [...latest.values()].filter(({ id }) => id >= state().firstId);
  };
  const row = (wanted: object) =>
    vi.waitFor(() => {
      const found = rows().find((each) => Object.entries(wanted).every(([key, value]) => each[key] === value));
      if (found) return found;
      throw new Error(`No row has ${JSON.stringify(wanted)} in ${JSON.stringify(rows().slice(-40), null, 1)}`);
    }, PATIENTLY);
  return {
    watching,
    state,
    rows,
    row,
    detail: ({ id }: { id: number }) => call("traffic.detail", { source, id }),
    async search(query: string): Promise<number[]> {
      const searching = start("traffic.search", { source, query });
      await vi.waitUntil(() => searching.events.some(({ isCaughtUp }) => isCaughtUp), PATIENTLY);
      searching.cancel();
      return searching.events.flatMap(({ ids }) => ids);
    },
  };
}

/** Starts the UI with a server, and follows that server's log. */
export async function logOf(args: string[], options?: UiOptions) {
  const ui = await startUi(args, options);
  const socket = await socketTo(ui);
  const log = follow(socket, SERVER);
  const resend = (id: number, method: string, params?: unknown, more = {}) =>
    socket.start("traffic.resend", { source: SERVER, ...SERVER, id, method, params, ...more });
  return {
    ...ui,
    ...socket,
    ...log,
    resend,
    /** Starts a call, by editing the tools/list that every connection begins with. */
    async callTool(name: string, args = {}) {
      const { id } = await log.row({ name: "tools/list", status: "ok" });
      const sending = resend(id, "tools/call", { name, arguments: args });
      await vi.waitUntil(() => sending.events.length > 0, PATIENTLY);
      return { ...sending, id: sending.events[0] as number };
    },
    async exported(): Promise<string> {
      const exporting = socket.start("traffic.export", SERVER);
      await exporting.done;
      return exporting.events.join("");
    },
  };
}
