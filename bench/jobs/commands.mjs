import { bare, EVERYTHING, OURS, server } from "../commands.mjs";
import { writeSnapshot, writeWideSnapshot } from "../snapshots.mjs";

function diffJob(folder, how, maximumOf) {
  const [before, after] = [`${folder}/before.json`, `${folder}/after.json`];
  return {
    name: `\`diff\` of two 1,000-tool snapshots, ${how}, against \`node -e 0\``,
    prepare() {
      writeSnapshot(before, () => 5000);
      writeSnapshot(after, maximumOf);
    },
    ours: [OURS, "diff", before, after],
    floor: ["-e", "0"],
    exitCode: 1,
    goal: "10x",
    pairs: 11,
  };
}

function wideDiffJob(folder) {
  const file = (parameters, maximum) => `${folder}/wide-${parameters}-${maximum}.json`;
  const diff = (parameters) => [OURS, "diff", file(parameters, 9), file(parameters, 5)];
  return {
    name: "`diff` of one tool with 2,000 changed required parameters, against 200",
    prepare() {
      for (const parameters of [200, 2000])
        for (const maximum of [9, 5]) writeWideSnapshot(file(parameters, maximum), parameters, maximum);
    },
    ours: diff(2000),
    floor: diff(200),
    exitCode: 1,
    floorExitCode: 1,
    goal: "11x",
    pairs: 11,
  };
}

/** Each job is ours against a floor. `folder` is for their files. */
export function jobs(folder) {
  return [
    {
      name: "`--version`, against `node -e 0`",
      ours: [OURS, "--version"],
      floor: ["-e", "0"],
      goal: "1.2x",
      pairs: 61,
    },
    {
      name: "`inspect` of a dependency-free server, against a bare client",
      ours: [OURS, "inspect", "--", ...server()],
      floor: bare(server()),
      goal: "1.6x",
      pairs: 61,
    },
    {
      name: "`inspect` of server-everything, against a bare client",
      ours: [OURS, "inspect", "--", ...EVERYTHING],
      floor: bare(EVERYTHING),
      goal: "1.25x",
      pairs: 21,
    },
    {
      name: "`check` of server-everything, against a bare client's connect and list",
      ours: [OURS, "check", "--", ...EVERYTHING],
      floor: bare(EVERYTHING),
      goal: "5x",
      pairs: 11,
    },
    {
      name: "`conformance` of server-everything, against a bare client's connect and list",
      ours: [OURS, "conformance", "--", ...EVERYTHING],
      floor: bare(EVERYTHING),
      goal: "15x",
      pairs: 5,
    },
    {
      name: "`lint` of 1,000 tools, against a bare client that lists them",
      ours: [OURS, "lint", "--", ...server("1000")],
      floor: bare(server("1000")),
      goal: "1 s more",
      pairs: 11,
    },
    {
      name: "`fuzz` with 10,000 calls, against a bare client that makes as many",
      ours: [OURS, "fuzz", "--allow-tools", "echo_0", "--calls", "10000", "--seed", "1", "--", ...server()],
      floor: bare(server(), 10_000),
      goal: "4x",
      pairs: 11,
    },
    diffJob(folder, "100 tools broken", (index) => (index % 10 === 0 ? index + 1 : 5000)),
    diffJob(folder, "all broken by one shared change", () => 10),
    diffJob(folder, "all broken, each by its own change", (index) => index + 1),
    wideDiffJob(folder),
  ];
}
