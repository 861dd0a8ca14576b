import { once } from "node:events";
import { onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { decode, encode } from "../../src/faces/web/rpc/messages.js";
import { type CliOptions, startWorkbench } from "./cli.js";
import { scratch } from "./scratch.js";

export interface UiOptions extends Pick<CliOptions, "env" | "program"> {
  /** The files of the project folder. */
  files?: Record<string, string | Uint8Array>;
}

/** Runs `mcp-workbench ui` on a free port, in a project folder of its own, until the test ends. */
export async function startUi(args: string[] = [], { files, ...options }: UiOptions = {}) {
  const project = scratch(files);
  const run = startWorkbench(["ui", "--port", "0", "--no-open", "--json", ...args], { cwd: project.dir, ...options });
  onTestFinished(async () => {
    run.child.kill();
    await run.done;
  });
  await vi.waitUntil(() => run.seen.stdout.includes("\n") || run.child.exitCode !== null, { timeout: 50_000 });
  if (!run.seen.stdout) throw new Error(`The UI did not start:\n${(await run.done).stderr}`);
  const url: string = JSON.parse(run.seen.stdout).url;
  return { ...run, project, url, origin: new URL(url).origin, token: url.split("token=")[1] as string };
}

/** Talks to the UI's procedures as the app does, with no browser. `call` rejects with the problem. */
export async function socketTo({ origin, token }: { origin: string; token: string }, host?: string) {
  const from = host ? { origin: `http://${host}`, headers: { host } } : { origin };
  const socket = new WebSocket(`${origin.replace("http", "ws")}/socket`, ["mcpwb", token], from);
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const receivers = new Map();
  socket.on("message", (data) => {
    const { id, kind, value } = decode(data.toString());
    receivers.get(id)[kind](value);
  });
  const start = (call: string, input: unknown = {}) => {
    const id = receivers.size + 1;
    const events = [];
    const done = new Promise((result, problem) =>
      receivers.set(id, { result, problem, event: events.push.bind(events) }),
    );
    socket.send(encode({ id, call, input }));
    return { events, done, cancel: () => socket.send(JSON.stringify({ id, cancel: true })) };
  };
  return { socket, start, call: (name: string, input?: unknown) => start(name, input).done };
}
