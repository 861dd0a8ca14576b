// Advice names an option by key, and each face spells it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { advice, flagFor, useOptionNames } from "../src/base/report/advice.js";
import { agentOptionName } from "../src/faces/agent/option-names.js";
import { libraryOptionName } from "../src/faces/library/option-names.js";
import { LABELS, webOptionName } from "../src/faces/web/option-names.js";
import { FIELDS } from "../src/wire/target/fields.js";
import { checks } from "../ui/src/text/en/checks.js";
import { connect } from "../ui/src/text/en/connect.js";
import { agent } from "./agent/support.js";
import { ROOT, workbench } from "./support/cli.js";
import { kitServer } from "./support/servers.js";
import { startProtected, startWorkspace } from "./support/ui-servers.js";

const SOURCES = readdirSync(join(ROOT, "src"), { recursive: true })
  .map((file) => `src/${file}`.replaceAll("\\", "/"))
  .filter((file) => /^src\/(?:base|wire|services|engines|faces\/(?:web|agent))\/.*(?<!\.test)\.ts$/.test(file))
  .concat(readdirSync(join(ROOT, "ui/src/text/en")).map((file) => `ui/src/text/en/${file}`))
  .map((file) => ({ file, text: readFileSync(join(ROOT, file), "utf8") }));

const MAY_NAME_FLAGS = [
  // They define flags.
  /locales\/|option-table|config\/options/,
  // Only the terminal shows them.
  /engines\/load\/|check\/run\/load|suite\/(?:merge|run\/repeat)|recording\/replay\/|reporters\/terminal\/|web\/start|reference/,
  // Style sheets.
  /html\/style/,
  // The flags of other programs: the browser, the hosts and npm.
  /apps\/browser\/launch|lint\/live\/(?:hosts\/|installed)/,
];
// A whole command, a word of one, or what an editor says of a YAML key.
const ABOUT_A_COMMAND = /mcp-workbench |(?:fuzz|inspect) --|"--[a-z-]+"[,\]]|`--elicit |=== "--|\.describe\(/;

test("what the web UI, an agent or the library may show names no flag", () => {
  const lines = SOURCES.filter(({ file }) => !MAY_NAME_FLAGS.some((pattern) => pattern.test(file))).flatMap(
    ({ file, text }) =>
      text
        .split("\n")
        .filter(
          (line) => /[\s"'`]--[a-z$]/.test(line) && !/^\s*(?:\/?\*|\/\/)/.test(line) && !ABOUT_A_COMMAND.test(line),
        )
        .map((line) => `${file}: ${line.trim()}`),
  );
  expect(lines.filter((line) => !line.startsWith("src/base/report/advice.ts"))).toEqual([]);
});

test("every key is that of a real flag, and every label is in the app", () => {
  const manual = readFileSync(join(ROOT, "docs/commands.md"), "utf8");
  const keys = SOURCES.flatMap(({ text }) =>
    text
      .split("\n")
      .filter((line) => /advice`|\boption\("/.test(line) && !/^\s*\*/.test(line))
      .flatMap((line) => [...line.matchAll(/(?:(?<!\$)\{|\boption\(")([a-z]\w*)/g)].map(([, key]) => key)),
  );
  expect(keys.length).toBeGreaterThan(50);
  expect(keys.filter((key) => !new RegExp(`${flagFor(key)}(?![\\w-])`).test(manual))).toEqual([]);
  const labels = [...Object.values(LABELS), ...FIELDS.flatMap(({ label }) => label ?? [])];
  expect([...Object.values(connect.fields), ...Object.values(checks)]).toEqual(expect.arrayContaining(labels));
});

test("no module spells an option while it loads, before the face is known", async () => {
  vi.resetModules();
  const names = vi.fn();
  (await import("../src/base/report/advice.js")).useOptionNames(names);
  for (const { file, text } of SOURCES) if (text.includes('/advice.js"')) await import(join(ROOT, file));
  expect(names.mock.calls).toEqual([]);
});

test.for([
  [undefined, "Raise --max-time. Pass --proxy none. Add --save FILE."],
  [libraryOptionName, "Raise maxTimeMs. Pass proxy (none). Add save."],
  [
    agentOptionName,
    "Raise defaults.maxTime in workbench.config.yaml. Pass the server's proxy in workbench.config.yaml (none).",
  ],
  [
    webOptionName,
    "Raise defaults.maxTime in workbench.config.yaml. Pass the server's proxy in workbench.config.yaml (none).",
  ],
] as const)("%o spells what it has, drops what it lacks, and leaves other text alone", ([names, expected]) => {
  useOptionNames(names);
  onTestFinished(() => useOptionNames());
  const foreign = "Use {save}. Or {0}, $& and --timeout.";
  expect(advice`${foreign} Raise {maxTime}. Pass {proxy none}. Add {save FILE}.`).toBe(`${foreign} ${expected}`);
});

test("each face advises in its own terms, and a server's text is left as it is", async () => {
  const { url } = await startProtected();
  const [{ stderr }, ui, { refused, call }] = await Promise.all([
    workbench(["inspect", "--json", "--url", url]),
    startWorkspace(),
    agent("serve"),
  ]);
  expect(JSON.parse(stderr).error.help).toContain('Sign in with --oauth, or pass a token with --header "Authorization');
  expect((await ui.connect({ url })).problem.help).toContain(
    "Sign in with OAuth under Authentication, or pass a token with the Headers field",
  );
  expect(JSON.stringify(await call("context", { server: url }))).toContain(
    "Sign in with the server's oauth in workbench.config.yaml, or pass a token with headers",
  );
  const [command, ...args] = kitServer(`serve({ tools: { "{timeout} --timeout": () => text("ok") } });`);
  await call("context", { server: { command, args } });
  expect((await refused("call_server", { tool: "other" })).text).toContain("{timeout} --timeout");
});
