import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { cleanEnv, WORKBENCH } from "../support/cli.js";
import { pythonServer } from "../support/python.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";

const SERVER = kitSource(`
const typed = (properties, run) => ({ inputSchema: { type: "object", properties }, run });
let calls = 0;
serve({
  tools: {
    paint: typed({ colour: { enum: ["red", "green"] } }, ({ colour }) => text(JSON.stringify({ painted: colour, calls: ++calls }))),
    unlock: typed({ code: { type: "integer", writeOnly: true } }, () => text("unlocked")),
    hang: (_, { params }) => (notify("notifications/progress", { ...params._meta, progress: 1, message: "hanging" }), SILENCE),
    async survey() {
      const properties = { age: { type: "integer" }, password: { type: "string" } };
      const { content } = (await ask("elicitation/create", { message: "Tell me", requestedSchema: { type: "object", properties } })).result;
      return text("next year " + (content.age + 1) + ", length " + content.password.length);
    },
  },
  onMessage: ({ method }) => method === "notifications/cancelled" && fs.writeFileSync("cancelled", "yes"),
});`);
const ON_TERMINAL = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

test.skipIf(process.platform === "win32")(
  "the shell at a terminal completes, asks, cancels and recalls",
  async (context) => {
    const [python] = pythonServer(context, "mcp");
    const history = JSON.stringify({ historyVersion: 1, lines: ["call paint colour=red"] });
    const { dir, read } = scratch({ "server.mjs": SERVER, "history.json": history });
    const shell = [process.execPath, WORKBENCH, "shell", "--", process.execPath, "server.mjs"];
    const env = { ...cleanEnv(dir), TERM: "xterm", MCP_WORKBENCH_HISTORY: "history.json" };
    const child = spawn(python, ["-c", ON_TERMINAL, ...shell], { cwd: dir, env });
    onTestFinished(() => void child.kill("SIGKILL"));
    let screen = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (screen += text));
    async function type(keys: string, shown: RegExp) {
      const from = screen.length;
      child.stdin.write(keys);
      await vi.waitFor(() => expect(stripVTControlCharacters(screen.slice(from))).toMatch(shown), 30_000);
    }

    await type("", /mcp› /);
    await type("\x1b[A", /colour=red/);
    await type("\r", /"calls":1.*mcp› /s);
    for (const [keys, shown] of Object.entries({ ca: /ll /, pa: /int /, co: /lour=/, g: /reen / })) {
      await type(keys, new RegExp(keys));
      await type("\t", shown);
    }
    await type("\r", /"painted":"green".*mcp› /s);
    await type("call hang\r", /hanging/);
    await type("\x03", /cancelled.*mcp› /s);
    await type("call survey\r", /Tell me.*accept/s);
    await type("\r", /age/);
    await type("old\r", /expected integer.*age/s);
    await type("41\r", /password/);
    await type("swordfish\r", /next year 42, length 9.*mcp› /s);
    await type("call unlock code=4711\r", /unlocked.*mcp› /s);
    await type("call unlok code=4712\r", /Did you mean.*mcp› /s);
    await type("call paint api_key=abc\r", /"calls":3.*mcp› /s);
    child.stdin.write("\x04");

    expect([(await once(child, "exit"))[0], read("cancelled"), screen.includes("swordfish")]).toEqual([
      0,
      "yes",
      false,
    ]);
    expect(JSON.parse(read("history.json")).lines).toEqual([
      "call survey",
      "call hang",
      "call paint colour=green",
      "call paint colour=red",
    ]);
  },
);
