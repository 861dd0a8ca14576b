// Two servers with ordinary bugs, written without regard to the fuzzer. The default budget of `check` must find them.
import { join } from "node:path";
import { expect, test } from "vitest";
import { LONG } from "../fuzz/planted.js";
import { ROOT, workbench } from "../support/cli.js";
import { PYTHON_ENV, pythonServer } from "../support/python.js";
import { scratch } from "../support/scratch.js";

// Drawing a box around each refusal's traceback takes FastMCP most of its time. Unit tests cover that form.
const ENV = { ...PYTHON_ENV, FASTMCP_ENABLE_RICH_LOGGING: "false" };

const SERVERS = [
  {
    name: "FastMCP",
    command: (context) => [pythonServer(context, "fastmcp")[0], join(ROOT, "test/fixtures/python/expenses.py")],
    // FastMCP is slow to start and to answer, so this takes one chain, three tools deep.
    tools: "create_trip,*_member,add_expense,trip_summary",
    bugs: "create_trip IndexError, trip_summary KeyError, trip_summary ZeroDivisionError, remove_member IntegrityError",
  },
  {
    name: "the TypeScript SDK",
    command: () => [process.execPath, join(ROOT, "test/fixtures/kanban-server.mjs")],
    tools: "*",
    bugs: `createCard RangeError, getCard TypeError, moveCard TypeError, addLabel TypeError, checkItem TypeError,
      searchCards SyntaxError, boardStats TypeError, renderCard RangeError, deleteCard TypeError`,
  },
];

test.for(SERVERS)(
  "check finds each bug on $name, and none once fixed",
  { timeout: 2 * LONG },
  async (server, context) => {
    const { dir: cwd, read } = scratch();
    const run = (words, FIXED = "1") => workbench(words, { cwd, env: { ...ENV, FIXED } });
    const all = ["--allow-tools", "*", "--json", "--", ...server.command(context)];
    const check = ["check", "--only", "fuzz"];
    const [buggy, fixed] = await Promise.all([
      run([...check, ...all.with(1, server.tools)], ""),
      run([...check, "--calls", "8", ...all]),
    ]);
    const errors = buggy.json.findings.filter(({ level }) => level === "error");
    const found = errors.map(({ tool, message }) => `${tool} ${/exception: (\w+)/.exec(message)?.[1]}`);
    expect(found.sort()).toEqual(server.bugs.split(/,\s+/).sort());
    expect([fixed.code, fixed.json.passed]).toEqual([0, 14]);

    await run(["generate", "-o", "suite.yaml", ...all]);
    expect(new Set(read("suite.yaml").match(/ tool: \w+/g)).size).toBe(14);
    expect((await run(["run", "suite.yaml", "--json"])).json).toMatchObject({ passed: 15, total: 15 });
  },
);
