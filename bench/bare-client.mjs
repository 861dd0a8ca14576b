// The floor: the exchange that `inspect` makes, then CALLS calls, with nothing checked. bare-client.mjs CALLS COMMAND…
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [calls, command, ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"] });
const [waiting, write] = [[], (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)];
createInterface({ input: server.stdout }).on("line", (line) => {
  const { id, result } = JSON.parse(line);
  waiting[id]?.(result);
});
const ask = (method, params) => new Promise((resolve) => write({ id: waiting.push(resolve) - 1, method, params }));

await ask("server/discover", {});
await ask("initialize", {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "bare", version: "1" },
});
write({ method: "notifications/initialized" });
console.log((await ask("tools/list")).tools.map(({ name }) => name).join("\n"));
for (let call = 0; call < Number(calls); call++)
  await ask("tools/call", { name: "echo_0", arguments: { message: "m" } });
// Some servers linger after their input ends, and waiting for that would flatter every ratio.
server.kill();
