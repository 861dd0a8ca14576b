// The command lines that several jobs share.
export const OURS = "dist/mcp-workbench.js";
export const server = (...args) => [process.execPath, "bench/server.mjs", ...args];
export const EVERYTHING = [process.execPath, "node_modules/@modelcontextprotocol/server-everything/dist/index.js"];
export const bare = (command, calls = 0) => ["bench/bare-client.mjs", String(calls), ...command];
