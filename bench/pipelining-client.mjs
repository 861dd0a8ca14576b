// The floor for `bench`: keeps WIDTH calls under way, checks and times nothing, and prints its calls per second.
// pipelining-client.mjs WIDTH WARM_UP_CALLS CALLS TOOL COMMAND…
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [width, warmUp, calls] = process.argv.slice(2, 5).map(Number);
const [tool, command, ...args] = process.argv.slice(5);
const server = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"] });
const waiting = new Map();
let lastId = 0;
createInterface({ input: server.stdout }).on("line", (line) => {
  const { id, result } = JSON.parse(line);
  waiting.get(id)?.(result);
  waiting.delete(id);
});
const write = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const ask = (method, params) =>
  new Promise((resolve) => {
    waiting.set(++lastId, resolve);
    write({ id: lastId, method, params });
  });

async function callsPerSecond(count) {
  const startedAt = performance.now();
  let left = count;
  const keepCalling = async () => {
    while (left-- > 0) await ask("tools/call", { name: tool, arguments: { message: "m" } });
  };
  await Promise.all(Array.from({ length: width }, keepCalling));
  return (1000 * count) / (performance.now() - startedAt);
}

await ask("initialize", {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "bare", version: "1" },
});
write({ method: "notifications/initialized" });
await callsPerSecond(warmUp);
console.log(await callsPerSecond(calls));
server.stdin.end();
