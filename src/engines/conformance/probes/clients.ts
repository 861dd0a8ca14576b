import { stringifyJson } from "../../../base/json/codec.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { entriesOf, type JsonObject, objectAt } from "../../../base/json/value.js";
import type { FindingDetails } from "../../../base/report/finding.js";
import { parameterHeaders } from "../../../wire/protocol/headers.js";
import { expectAll, skip } from "../expect.js";
import type { Answer } from "../link/answer.js";
import { confirm, dial, sendInitialize } from "../link/opening.js";
import { HOST, type ProbeClient, type RequestOverrides } from "../link/probe-client.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { requireServed, tolerating } from "../traffic/browse.js";
import { CAPABLE, type ToolTrial, trials } from "../traffic/calls.js";

const MARKS = ["mcp-workbench-client-a", "mcp-workbench-client-b", "mcp-workbench-client-c"];
const MOST_TOOLS = 3;
// A string with none of these may hold any text.
const CONSTRAINTS = ["enum", "const", "format", "pattern", "minLength", "maxLength", "allOf", "anyOf", "oneOf", "$ref"];

/** A request for each client, chosen so that an answer shows whose it is where that can be done. */
interface Workload {
  ask(client: ProbeClient, index: number, overrides: RequestOverrides): Promise<Answer>;
  /** What of an answer depends on who asked. */
  signature(answer: Answer): string;
  /** The signatures that the answers must have, when asked for in turn, to tell anything. */
  telling?: string[];
  /** It may change what the server holds, so one client's text in another's answer may be by design. */
  mayWrite?: boolean;
}

export const CLIENTS: Probes = {
  async "http/clients-apart"(server) {
    await requireServed(server);
    const tools = ((await tolerating(trials(server))) ?? []).filter(worked);
    const marked = tools.toSorted((a, b) => freeTexts(b).length - freeTexts(a).length).slice(0, MOST_TOOLS);
    // On a server with this fault, the new clients would break the session in use.
    await server.hangUp();
    const clients: ProbeClient[] = [];
    try {
      for (const _ of MARKS) await join(server, clients);
      expectAll([await silencing(server, clients)]);
      for (const workload of [listing(server), ...marked.map((tool) => calling(server, tool))])
        expectAll([await interference(server, clients, workload)]);
    } finally {
      await Promise.all(clients.map((client) => client.close()));
    }
  },
};

/** Adds a client, which has to be served while it is the newest. */
async function join(server: ServerUnderTest, clients: ProbeClient[]): Promise<void> {
  const client = await dial(server.finder.target, server.settings, server.revision, HOST);
  clients.push(client);
  if (!server.isStateless) {
    const { answer } = await sendInitialize(client, server.revision, server.settings);
    if (!answer.result) skip(`The server takes no further client: initialize ${answer.outcome}.`);
    await confirm(client);
  }
  const { result, what, outcome } = await client.request(server.ordinaryMethod);
  if (!result) skip(`The server takes no further client: ${what} ${outcome}.`);
}

async function silencing(server: ServerUnderTest, clients: ProbeClient[]): Promise<FindingDetails | undefined> {
  const [oldest, newest] = [clients[0], clients.at(-1)] as [ProbeClient, ProbeClient];
  const answer = await oldest.request(server.ordinaryMethod);
  if (!isLost(answer) && answer.status !== 400 && answer.status !== 404) return undefined;
  const control = await newest.request(server.ordinaryMethod);
  if (!control.result) skip("The server stopped answering every client.");
  return fault("once a newer client had connected, an older one was no longer served", answer, control);
}

async function interference(
  server: ServerUnderTest,
  clients: ProbeClient[],
  workload: Workload,
): Promise<FindingDetails | undefined> {
  const { ask, signature, telling, mayWrite } = workload;
  const startedAt = performance.now();
  const alone: Answer[] = [];
  for (const [index, client] of clients.entries()) alone.push(await ask(client, index, {}));
  if (!alone.every(({ result }) => result)) return undefined;
  const signatures = alone.map(signature);
  const expected = jsonEqual(signatures, telling ?? signatures) ? signatures : [];
  // A server may take the requests in turn.
  const timeoutMs = server.settings.timeoutMs + Math.ceil(performance.now() - startedAt);

  async function together(hasEqualIds: boolean): Promise<{ crossed?: Answer; lost?: Answer }> {
    const id = Math.max(...clients.map((client) => client.newId())) + 1000;
    const waiting = new AbortController();
    let crossed: Answer | undefined;
    const asking = clients.map(async (client, index) => {
      const overrides = { id: hasEqualIds ? id : id + 1000 * (index + 1), timeoutMs, signal: waiting.signal };
      const answer = await ask(client, index, overrides);
      const got = answer.result && signature(answer);
      if (got !== undefined && got !== expected[index] && expected.includes(got)) {
        crossed ??= answer;
        waiting.abort();
      }
      return answer;
    });
    const lost = (await Promise.all(asking)).find(isLost);
    return { crossed, lost };
  }

  const { crossed, lost } = await together(true);
  if (crossed && mayWrite && (await together(false)).crossed) return undefined;
  if (crossed) return fault("of several concurrent clients, one got the answer to another's request", crossed);
  if (!lost) return undefined;
  const control = await ask(clients[0] as ProbeClient, 0, {});
  if (!control.result) skip("The server stopped answering every client.");
  return fault("of several concurrent clients using the same id, one got no answer, though it gets one alone", lost);
}

function listing(server: ServerUnderTest): Workload {
  const other = server.isStateless ? "server/discover" : "ping";
  return {
    ask: (client, index, overrides) => client.request(index % 2 ? other : server.ordinaryMethod, undefined, overrides),
    signature: ({ result = {} }) => Object.keys(result).sort().join(),
  };
}

function calling(server: ServerUnderTest, tool: ToolTrial): Workload {
  const { name, definition } = tool;
  return {
    ask(client, index, overrides) {
      const values: JsonObject = {
        ...tool.arguments,
        ...Object.fromEntries(freeTexts(tool).map((key) => [key, MARKS[index]])),
      };
      const stateless = server.isStateless && {
        meta: CAPABLE,
        headers: parameterHeaders(definition.inputSchema, values),
      };
      return client.request("tools/call", { name, arguments: values }, { ...overrides, ...stateless });
    },
    signature: ({ result = {} }) => MARKS.filter((mark) => stringifyJson(result).includes(mark)).join(),
    telling: MARKS,
    mayWrite: objectAt(definition, "annotations")?.readOnlyHint !== true,
  };
}

function worked({ answer: { result } }: ToolTrial): boolean {
  return result !== undefined && result.isError !== true && result.resultType !== "input_required";
}

/** The arguments that we made up, and that may hold any text. */
function freeTexts({ definition, arguments: values, given = {} }: ToolTrial): string[] {
  return entriesOf(values).flatMap(([key]) => {
    const schema = objectAt(definition, "inputSchema", "properties", key);
    const isFree = schema?.type === "string" && CONSTRAINTS.every((keyword) => schema[keyword] === undefined);
    return isFree && !Object.hasOwn(given, key) ? key : [];
  });
}

/** A refusal, as of a server that is busy, is an answer. */
function isLost({ response, status = 0, problem }: Answer): boolean {
  return !response && status < 400 && problem?.code !== "limit" && problem?.code !== "cancelled";
}

function fault(how: string, ...answers: Answer[]): FindingDetails {
  return { message: `Clients interfere: ${how}.`, evidence: answers.flatMap(({ evidence }) => evidence) };
}
