import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { workbench } from "../support/cli.js";
import { listening } from "../support/listening.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { fuzz } from "./support.js";

// As in most SDKs, an exception becomes a tool error that has only its message.
const TOOL = `
  const tool = (types, work) => ({
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }])),
      required: Object.keys(types),
    },
    run(args) {
      try {
        for (const [name, type] of Object.entries(types)) if (typeof args[name] !== type) throw new Error("Wrong type.");
        return text(work(args));
      } catch (error) {
        if (error.rpc) throw error;
        return { ...text(error.message.toWellFormed()), isError: true };
      }
    },
  });`;

const KITCHEN = `${TOOL}
  const all = new Map();
  const add = (id, value) => all.set(id, value) && id;
  const get = (id) => { if (!all.has(id)) throw new Error("not found"); return all.get(id); };
  let count = 0;
  serve({ tools: {
    add_dish: tool({ title: "string" }, ({ title }) => 'Saved "' + title + '" as ' + add("d" + ++count, { steps: [] })),
    get_dish: tool({ dishId: "string" }, ({ dishId }) => get(dishId).tags.join()),
    add_step: tool({ dishId: "string" }, ({ dishId }) => get(dishId).steps.push("stir") && "Added."),
    remove_step: tool({ dishId: "string", position: "number" }, ({ dishId, position }) => {
      if (!get(dishId).steps?.[position]) throw new Error("There is nothing there.");
      return get(dishId).steps.pop();
    }),
    delete_dish: tool({ dishId: "string" }, ({ dishId }) => get(dishId) && all.delete(dishId)),
    create_menu: tool({}, () => "Table 4 has " + add("m" + ++count, { dishes: [] })),
    get_menu: tool({ menuId: "string" }, ({ menuId }) => get(menuId).dishes.map((id) => all.get(id).steps.length)),
    put_on_menu: tool({ menuId: "string", dishId: "string" }, ({ menuId, dishId }) => get(dishId) && get(menuId).dishes.push(dishId) && "Done."),
    find_dishes: tool({ filter: "string" }, ({ filter }) => { if (filter !== "{}") throw new Error("filter is not JSON."); }),
    cost_menu: tool({ menuId: "string" }, ({ menuId }) => get(menuId).prices.length),
  } });`;

const summary = ({ json }) =>
  json.findings.filter(({ level }) => level !== "note").map(({ tool, level, rule }) => `${tool} ${level} ${rule}`);

test("finds the id among a sentence's other words, a dangling reference, and a position that counts from 0", async () => {
  const { dir: cwd, read } = scratch();
  const server = kitServer(KITCHEN);
  const run = await fuzz(["--allow-tools", "*", "--seed", "1", "--calls", "6"], server);
  const errors = run.json.findings.filter(({ level }) => level === "error");
  expect(errors.map(({ tool, evidence }) => [...evidence[0].text.match(/\w+(?= \{)/g), tool].join(" ")).sort()).toEqual(
    ["add_dish get_dish", "create_menu add_dish put_on_menu delete_dish get_menu", "create_menu cost_menu"],
  );
  await workbench(["generate", "-o", "s.yaml", "--allow-tools", "*", "--", ...server], { cwd });
  expect(read("s.yaml")).toMatch(/filter: "{}".*position: 0/s);
});

test("a refusal that comes as -32603 is no error, and one failed parse is one finding, whatever it was given", async () => {
  const server = kitServer(`${TOOL}
    const failing = (message) => tool({ n: "number" }, ({ n }) => { if (n < 0) throw rpcError(-32603, message); });
    serve({ tools: {
      refuses: failing("no such row"),
      breaks: failing("Invalid array length"),
      parses: { ...tool({ data: "string" }), run: tool({}, ({ data }) => { if (typeof data !== "string") JSON.parse("{"); JSON.parse(data); }).run },
      logs: tool({}, () => { if (process.env.FASTMCP_ENABLE_RICH_LOGGING !== "false") throw new Error("Slow."); }),
    } });`);
  expect(summary(await fuzz(["--allow-tools", "*", "--seed", "1", "--calls", "60"], server))).toEqual([
    "refuses warning tools/errors-in-result",
    "breaks error fuzz/internal-error",
    "parses error fuzz/escaped-exception",
  ]);
});

test("a tool whose time runs out in the sweep has not passed", async () => {
  const server = kitServer(`${TOOL}
    const { inputSchema, run } = tool({ n: "number" }, () => "ok");
    serve({ tools: { t: { inputSchema, run: (args) => sleep(5).then(() => run(args)) } } });`);
  const run = await fuzz(["--allow-tools", "t", "--time-budget", "2"], server);
  expect([run.code, run.json.tests[0].status, ...summary(run)]).toEqual([1, "skipped", "t warning fuzz/cut-short"]);
});

test("a rate limit stops the calls, even if its body is a JSON-RPC error", async () => {
  let calls = 0;
  const { origin } = await listening(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    const tools = [{ name: "t", inputSchema: { type: "object", properties: { a: { type: "string" } } } }];
    const result = {
      protocolVersion: "2025-11-25",
      capabilities: { tools: {} },
      serverInfo: { name: "a", version: "1" },
      tools,
    };
    const isCall = method === "tools/call" && ++calls > 0;
    const outcome = isCall ? { error: { code: 1, message: "Slow down" } } : { result };
    response.writeHead(isCall ? 429 : 200, { "Content-Type": "application/json" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
  });
  const { code, stdout } = await workbench([
    "fuzz",
    "--allow-tools",
    "t",
    "--protocol-version",
    "2025-11-25",
    "--url",
    origin,
  ]);
  expect([code, calls, stdout]).toEqual([1, 1, expect.stringContaining("Slow down")]);
});
