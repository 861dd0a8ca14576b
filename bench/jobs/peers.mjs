// Other tools on the same jobs. They need Node 24, so their floor runs on that too. The servers stay on ours.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { bare, EVERYTHING, server } from "../commands.mjs";
import { installedSize, installInto } from "../install.mjs";

const NODE_24 = resolve(".cache/node24");

const PEERS = [
  {
    name: "Inspector",
    package: "@modelcontextprotocol/inspector",
    version: "2.19.0",
    entry: "clients/launcher/build/index.js",
    showVersion: ["--cli", "--version"],
    listTools: (command) => ["--cli", ...command, "--method", "tools/list"],
  },
  {
    name: "mcporter",
    package: "mcporter",
    version: "0.12.3",
    entry: "dist/cli.js",
    showVersion: ["--version"],
    listTools: ([program, file]) => [
      "list",
      "--stdio",
      program,
      "--stdio-arg",
      resolve(file),
      "--name",
      "bench",
      "--exit-code",
    ],
  },
];

export function jobs(folder) {
  const node = process.env.MCPWB_NODE24 ?? join(NODE_24, "bin", "node");
  // They read and write the user's own files, and would find the user's own servers there.
  const runWith = { node, variables: { HOME: folder, USERPROFILE: folder, XDG_CONFIG_HOME: folder } };
  return PEERS.flatMap((peer) => {
    const place = resolve(".cache/peers", `${peer.name}-${peer.version}`);
    const entry = join(place, "node_modules", peer.package, peer.entry);
    const prepare = () => {
      if (!existsSync(node)) installNode24();
      if (!existsSync(entry)) installInto(place, `${peer.package}@${peer.version}`);
    };
    return [
      { name: "`--version`, against `node -e 0`", ours: [entry, ...peer.showVersion], floor: ["-e", "0"], pairs: 21 },
      {
        name: "the tools of a dependency-free server, against a bare client",
        ours: [entry, ...peer.listTools(server())],
        floor: bare(server()),
        pairs: 11,
      },
      {
        name: "the tools of server-everything, against a bare client",
        ours: [entry, ...peer.listTools(EVERYTHING)],
        floor: bare(EVERYTHING),
        pairs: 11,
      },
      { name: "installed size", measure: () => ({ figure: installedSize(place) }) },
    ].map((job) => ({ ...job, name: `Peer ${peer.name} ${peer.version}: ${job.name}`, goal: "", prepare, runWith }));
  });
}

function installNode24() {
  try {
    execFileSync("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      NODE_24,
      "--channel",
      "conda-forge",
      "nodejs=24",
    ]);
  } catch (cause) {
    throw new Error("The peers need Node 24. Install micromamba, or name such a node in MCPWB_NODE24.", { cause });
  }
}
