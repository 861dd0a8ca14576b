import { jsonEqual } from "../../../base/json/equal.js";
import { isObject, listAt } from "../../../base/json/value.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { LIST_NAMES, LISTS, type ListName } from "../../../wire/protocol/methods.js";
import { Breach, breach, expectAll, expectError, expectResult, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { type Probes, shared } from "../probe.js";
import { FEATURES, type Feature, type ServerUnderTest } from "../server-under-test.js";
import { browse } from "../traffic/browse.js";
import { keysOf, type Lists, lists, readList, readLists } from "../traffic/lists.js";

const MOST_NAMED = 5;
// No answer for an undeclared feature is only a skip, so it is not worth a long wait.
const UNDECLARED_MS = 5000;

export const LISTING: Probes = {
  "tools/capability": (server) => expectDeclared(server, "tools"),
  "resources/capability": (server) => expectDeclared(server, "resources"),
  "prompts/capability": (server) => expectDeclared(server, "prompts"),

  "tools/list-answered": (server) => expectListed(server, "tools"),
  "resources/list-answered": (server) => expectListed(server, "resources"),
  "prompts/list-answered": (server) => expectListed(server, "prompts"),

  async "lifecycle/declared-lists"(server) {
    const all = await lists(server);
    const answers = FEATURES.flatMap((feature) => all[feature].pages.map(({ answer }) => answer));
    if (answers.length === 0) skip("The server declares nothing to list.");
    expectResult(...answers);
  },

  async "tools/list-order"(server) {
    server.requires("tools");
    const { tools } = await lists(server);
    const first = keysOf("tools", tools.items);
    if (first.length < 2) skip("The server has too few tools to check their order.");
    for (let count = 0; count < 4; count++) {
      const again = keysOf("tools", (await readList(server, "tools")).items);
      if (!isSameSet(first, again)) skip("The set of tools changed meanwhile.");
      if (jsonEqual(first, again)) continue;
      const evidence = [first, again].map((names) => ({
        label: "arrived",
        text: names.slice(0, 20).join(", ").slice(0, 700),
      }));
      throw new Breach([{ message: "The same tools were listed in another order the next time.", evidence }]);
    }
  },

  async "pagination/stable-cursors"(server) {
    const all = await lists(server);
    const paged = LIST_NAMES.filter((name) => all[name].pages.length > 1);
    if (paged.length === 0) skip("No list has more than one page.");
    for (const name of paged) {
      const { method } = LISTS[name];
      const { pages, loops, items } = all[name];
      const { cursor, answer } = pages.at(loops ? -1 : 1) as (typeof pages)[number];
      if (loops) breach(`A page of ${method} leads back to an earlier one, so the list has no end.`, answer);
      const again = await server.ask(method, { cursor });
      if (jsonEqual(keysIn(name, again), keysIn(name, answer))) continue;
      if (!isSameSet(keysOf(name, items), keysOf(name, (await readList(server, name)).items))) continue;
      breach(`A cursor of ${method} did not lead to the same page when it was used again.`, answer, again);
    }
  },

  async "pagination/invalid-cursor"(server) {
    const all = await lists(server);
    const served = LIST_NAMES.filter((name) => all[name].pages[0]?.answer.result);
    const name = served.find((each) => all[each].pages.length > 1) ?? served[0] ?? skip("The server lists nothing.");
    const { method } = LISTS[name];
    const answer = await server.ask(method, { cursor: INVENTED.cursor }, { what: `${method} with an invented cursor` });
    expectError(answer, ERROR_CODES.invalidParams);
  },
};

/** These come before any tool call, which may rightly change a list. */
export const STABILITY: Probes = {
  "tools/list-stable": (server) => expectStable(server, "tools"),
  "resources/list-stable": (server) => expectStable(server, "resources"),
  "prompts/list-stable": (server) => expectStable(server, "prompts"),
};

async function expectDeclared(server: ServerUnderTest, feature: Feature): Promise<void> {
  await server.client();
  if (!isObject(server.opening.result?.capabilities)) skip("The server's capabilities could not be read.");
  if (server.declares(feature)) return;
  const answer = await (await server.client()).request(LISTS[feature].method, undefined, {
    timeoutMs: Math.min(server.settings.timeoutMs, UNDECLARED_MS),
  });
  server.latest = answer;
  if (listAt(answer.result, feature).length === 0) server.requires(feature);
  breach(`${answer.what} lists ${feature}, but the server does not declare them, so no host will ask.`, answer);
}

async function expectListed(server: ServerUnderTest, feature: Feature): Promise<void> {
  server.requires(feature);
  const { pages } = (await lists(server))[feature];
  expectAll(pages.map(({ answer }) => !answer.result && unexpected(answer, `a result, since ${feature} are declared`)));
}

/** The lists of a connection that has been used, and of a new one. */
async function usedAndNew(server: ServerUnderTest): Promise<[Lists, Lists]> {
  const used = await readLists(server);
  await server.hangUp();
  return [used, await readLists(server)];
}

const firstComparison = shared(async (server) => {
  // The first lists were those of a new connection, which has to do where another would cost a process.
  const isSparing = server.settings.newestOnly && server.transport === "stdio";
  return [await lists(server), ...(isSparing ? [await readLists(server)] : await usedAndNew(server))];
});

/** A list may change over time, so the difference must recur, and an untouched list must stay the same. */
const secondComparison = shared(async (server) => {
  await browse(server);
  return [...(await usedAndNew(server)), await readLists(server)] as const;
});

async function expectStable(server: ServerUnderTest, feature: Feature): Promise<void> {
  server.requires(feature);
  const keys = (all: Lists): string[] => keysOf(feature, all[feature].items);
  const [first = [], ...later] = (await firstComparison(server)).map(keys);
  if (!(await lists(server))[feature].pages[0]?.answer.result) skip(`${LISTS[feature].method} fails.`);
  if (later.every((each) => isSameSet(first, each))) return;
  const [used = [], fresh = [], again = []] = (await secondComparison(server)).map(keys);
  if (isSameSet(used, fresh) || !isSameSet(fresh, again)) skip(`The ${feature} change with time.`);
  const only = (label: string, these: string[], those: string[]): { label: string; text: string } => ({
    label,
    text:
      these
        .filter((key) => !those.includes(key))
        .slice(0, MOST_NAMED)
        .join(", ")
        .slice(0, 700) || "nothing",
  });
  const evidence = [only("only on the used connection", used, fresh), only("only on the new connection", fresh, used)];
  throw new Breach([{ message: `A new connection is given other ${feature} than one that has been used.`, evidence }]);
}

function keysIn(name: ListName, { result }: Answer): string[] {
  return keysOf(name, listAt(result, name).filter(isObject));
}

function isSameSet(a: string[], b: string[]): boolean {
  return jsonEqual(a.toSorted(), b.toSorted());
}
