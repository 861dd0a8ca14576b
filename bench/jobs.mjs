const OURS = "dist/mcp-workbench.js";
const server = (...args) => [process.execPath, "bench/server.mjs", ...args];
const bare = (command, calls = 0) => ["bench/bare-client.mjs", String(calls), ...command];

/** Each job is ours against a floor. `folder` is for their files. */
export function jobs(_folder) {
  return [
    {
      name: "`--version`, against `node -e 0`",
      ours: [OURS, "--version"],
      floor: ["-e", "0"],
      goal: "1.3x",
      pairs: 61,
    },
    {
      name: "`inspect` of a dependency-free server, against a bare client",
      ours: [OURS, "inspect", "--", ...server()],
      floor: bare(server()),
      goal: "1.3x",
      pairs: 61,
    },
  ];
}
