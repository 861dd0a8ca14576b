import { z } from "zod";
import { splitWords } from "../../../base/text/command-words.js";
import type { Environment } from "../environment.js";
import type { ChosenServer } from "../kernel/state.js";
import type { ResultStore } from "../result-store.js";
import { type Targets, timeoutShape } from "../targets.js";
import { ArgumentsProblem } from "../tool.js";

export interface TestingContext {
  environment: Environment;
  targets: Targets;
  /** Only under `serve`, where they also take a server's name, fall back on the selection, and keep their reports. */
  joined?: { resultStore: ResultStore; selected(): ChosenServer | undefined };
}

const text = z.string();
const transport = z.enum(["stdio", "streamable-http"]);
const targetShape = z.strictObject({
  server: text.optional().describe("A configured server's name. By default the selected server."),
  transport: transport.optional().describe("By default, that of command or url."),
  command: text.optional().describe("The program to start. With url too, it is reached there."),
  args: z
    .union([text, z.array(text)])
    .optional()
    .describe("Its arguments. A string is split at spaces outside quotes."),
  url: text.optional().describe("The endpoint, for streamable-http."),
  headers: z.record(text, text).optional().describe("HTTP headers."),
  timeoutMs: timeoutShape,
});

export function targetArguments(context: TestingContext): typeof targetShape {
  if (context.joined) return targetShape;
  return withoutJoined(context, targetShape, "server").extend({
    transport: transport.describe("How to reach the server."),
  }) as z.ZodObject as typeof targetShape;
}

/** Leaves out an optional argument that only `serve` has. */
export function withoutJoined<Shape extends z.ZodObject>(
  { joined }: TestingContext,
  shape: Shape,
  key: keyof Shape["shape"],
): Shape {
  return joined
    ? shape
    : (z.strictObject(Object.fromEntries(Object.entries(shape.shape).filter(([name]) => name !== key))) as Shape);
}

export async function serverOf(
  { targets, joined }: TestingContext,
  given: z.infer<typeof targetShape>,
): Promise<ChosenServer> {
  const { server, transport, command, args, url, headers } = given;
  const isWritten = [transport, command, args, url, headers].some((value) => value !== undefined);
  if (server !== undefined && isWritten) throw new ArgumentsProblem("Give server, or a command or url, not both.");
  if (server !== undefined) return targets.choose(server);
  const words = typeof args === "string" ? splitWords(args) : args;
  if (args !== undefined && !words) throw new ArgumentsProblem("args has a quote that is not closed. Give an array.");
  if (isWritten) return targets.choose({ transport, command, args: words, url, headers });
  const selected = joined && (joined.selected() ?? (await targets.byDefault()));
  if (selected) return selected;
  throw new ArgumentsProblem("No server was given. Give a command, a url or a name, or select one with context.");
}
