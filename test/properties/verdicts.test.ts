import { expect, test } from "vitest";
import { SeededRandom } from "../../src/base/schema/generate/seeded-random.js";
import { call, is, project, SERVER, suite } from "../scenarios/project.js";

/** MCPWB_SEED=7 tries other servers. */
const SEED = Number(process.env.MCPWB_SEED ?? 1);
const NAMES = ["token", "auth", "authorization", "key", "password", "secret", "api_key", "city", "engine"];
const WORDS = ["postgres", "invalid", "ethereum", "APPROVED", "failed", "object", "string", "token=ether", "a b c d"];
const SHAPES = [`ghp_${"k4Rz".repeat(9)}`, "Bearer t9Xw2Lq7Zp4Nc8Vb1Md", "db://me:s3cretPw@host.invalid/a"];
const LIVE = ["--protocol-version", "2025-11-25", "--", SERVER.command, ...SERVER.args];

const SERVER_CODE = `const tools = JSON.parse(fs.readFileSync("tools.json", "utf8"));
serve({ tools: Object.fromEntries(tools.map(({ name, result, ...rest }) => [name, { ...rest, run: () => result }])) });`;

function toolsOf(rng: SeededRandom, changes?: SeededRandom) {
  return Array.from({ length: 30 }, (_, index) => {
    const [name, word, first] = [rng.pick(NAMES), rng.pick(WORDS), rng.pick([...WORDS, ...SHAPES])];
    const value = changes?.pick([first, first, ...WORDS.slice(0, 2)]) ?? first;
    const schema = { type: "object", properties: { [name]: { enum: [value], default: first } }, required: [name] };
    const data = { [name]: first };
    return {
      name: `${word.replace(/\W/g, "_")}_${index}`,
      description: `Uses ${name}=${value}`,
      inputSchema: schema,
      outputSchema: schema,
      annotations: { readOnlyHint: true },
      result: { content: [{ type: "text", text: `${word} ${name}: ${value}` }], structuredContent: data },
    };
  });
}

const verdictOf = ({ code, json }) => ({
  code,
  tests: json.tests.map(({ status, assertionResults }) => [status, ...assertionResults.map(({ passed }) => passed)]),
  findings: json.findings.map(({ rule, level }) => `${level} ${rule}`),
});

test(`neither masking, the shell's variables nor another file changes a verdict (seed ${SEED})`, async () => {
  const rng = new SeededRandom(SEED + 1);
  const tools = toolsOf(new SeededRandom(SEED));
  const tests = tools.map(({ name, result }) => ({
    id: name,
    act: call(name, result.structuredContent),
    assert: [
      { kind: "snapshot" },
      rng.pick([is("$.content[0].text", result.content[0].text), is("$.structuredContent", result.structuredContent)]),
    ],
  }));
  const args = Object.fromEntries(NAMES.map((name) => [name, rng.pick(WORDS)]));
  const neighbour = suite({ redact: WORDS, tests: [{ id: "other", act: call(tools[0].name, args) }] });
  const files = { "s.yaml": suite({ tests }), "a.yaml": neighbour, "tools.json": JSON.stringify(tools) };
  const folder = project(files, SERVER_CODE);
  const shell = Object.fromEntries(WORDS.map((word, index) => [`V${index}_${rng.pick(NAMES).toUpperCase()}`, word]));
  shell.UNDISCLOSED_API_KEY = "Hn5Qw8Zr2Tk7Xc4Lp9Vd";

  // The stored files are the same too, whatever else was around when they were written.
  const twin = project(files, SERVER_CODE);
  await Promise.all([
    folder.cli(["run", "s.yaml"]),
    folder.cli(["snapshot", "-o", "c.json", ...LIVE]),
    twin.cli(["run", "a.yaml", "s.yaml"], shell),
    twin.cli(["snapshot", "-o", "c.json", ...LIVE], shell),
  ]);
  for (const file of ["c.json", ...tools.map(({ name }) => `.mcp-workbench/snapshots/${name}.json`)]) {
    expect(twin.read(file), file).toBe(folder.read(file));
  }

  folder.write("tools.json", JSON.stringify(toolsOf(new SeededRandom(SEED), rng)));
  const commands = [
    ["run", "s.yaml"],
    ["diff", "c.json", ...LIVE],
    ["lint", "--strict", ...LIVE],
    ["fuzz", "--allow-tools", "*_1", "--seed", "1", "--calls", "5", ...LIVE],
  ];
  for (const [command, ...words] of commands) {
    const [plain, shown, crowded] = await Promise.all([
      folder.cli([command, "--json", ...words]),
      folder.cli([command, "--json", "--show-secrets", ...words]),
      folder.cli([command, "--json", ...words], shell),
    ]).then((all) => all.map(verdictOf));
    expect(shown, `${command} --show-secrets`).toEqual(plain);
    expect(crowded, `${command} in another shell`).toEqual(plain);
    if (command === "run" || command === "diff") {
      expect(new Set(plain.tests.map(([status]) => status)), command).toEqual(new Set(["passed", "failed"]));
    }
  }
  const generate = (flags: string[], env = {}) => folder.cli(["generate", "--stdout", ...flags, ...LIVE], env);
  const suites = await Promise.all([generate([]), generate(["--show-secrets"]), generate([], shell)]);
  expect(suites[0].stdout).toContain("tools/call");
  expect(suites.map(({ stdout }) => stdout)).toEqual(suites.map(() => suites[0].stdout));
}, 120_000);
