// The project that the editor opens.
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { WORKBENCH } from "../support/cli.js";
import { kitSource } from "../support/servers.js";

const HEAD = "apiVersion: mcp-workbench.dev/v0alpha1";
const OWN_SERVER = `${HEAD}\nserver: { command: node, args: [server.mjs] }`;

const FILES = {
  "suites/weather.yaml": `${HEAD}
server: { command: mcp-workbench-demo }
tests:
  - id: alive
    act: { method: ping }

  - id: weather
    description: Names the city
    act: { method: tools/call, tool: get_weather, args: { city: Seoul } }
    assert:
      - { kind: outputSchemaValid, equals: true }
      - { kind: equals, path: $.structuredContent.city, value: Busan }

  - id: anywhere
    cases:
      - { name: "Oslo, NO" }
      - { name: Lima }
    act: { method: tools/call, tool: get_weather, args: { city: "\${{ case.name }}" } }
`,
  "suites/offline.yaml": `${HEAD}

server: { command: no-such-server }
tests:
  - { id: alive, act: { method: ping } }
`,
  "suites/mention.yaml": `# ${HEAD}\nname: no suite\n`,
  "stored.yaml": `${OWN_SERVER}
tests:
  - id: word
    act: { method: tools/call, tool: word }
    assert:
      - { kind: snapshot, name: word }
`,
  "slow.yaml": `${OWN_SERVER}
tests:
  - { id: hangs, act: { method: tools/call, tool: hang } }
teardown:
  - act: { method: tools/call, tool: tidy }
`,
  "server.mjs": kitSource(`serve({ tools: {
  word: () => text(fs.readFileSync("word.txt", "utf8")),
  hang: () => { fs.writeFileSync("hanging", String(process.pid)); return SILENCE; },
  tidy: () => { fs.writeFileSync("tidied", ""); return text("done"); },
} });`),
  "noisy server.mjs": kitSource(`console.log("Starting up"); serve();`),
  "word.txt": "plum",
  ".vscode/settings.json": '{ "mcpWorkbench.specGlob": "suites/*.yaml" }',
  // The command, as a dependency of the project. It notes each start.
  "node_modules/.bin/mcp-workbench": `#!/bin/sh\necho "$*" >> started.log\nexec "${process.execPath}" "${WORKBENCH}" "$@"\n`,
};

export function makeWorkspace(dir: string) {
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  };
  for (const [name, text] of Object.entries(FILES)) write(name, text);
  chmodSync(join(dir, "node_modules/.bin/mcp-workbench"), 0o755);
  const read = (name: string) => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), "utf8") : undefined);
  return { dir, write, read };
}

/**
 * Red Hat's YAML extension comes only from a marketplace, so this stands in for it. Its command asks the contributor
 * for the active file's schema, as the real one does, and shows the title.
 */
export function installYamlStandIn(extensions: string) {
  const manifest = {
    publisher: "redhat",
    name: "vscode-yaml",
    version: "1.0.0",
    engines: { vscode: "^1.90.0" },
    main: "main.js",
    contributes: { commands: [{ command: "standIn.schema", title: "Name the Schema" }] },
  };
  const main = `const { commands, window } = require("vscode");
let contributor;
exports.activate = () => {
  commands.registerCommand("standIn.schema", async () => {
    const uri = contributor.schemaOf(window.activeTextEditor.document.uri.toString());
    const schema = uri?.startsWith(contributor.scheme + ":") && JSON.parse(await contributor.contentOf(uri));
    window.showInformationMessage("Schema: " + (schema ? schema.title : "none"));
  });
  return { registerContributor: (scheme, schemaOf, contentOf) => (contributor = { scheme, schemaOf, contentOf }) };
};`;
  const folder = join(extensions, "redhat.vscode-yaml-1.0.0");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(folder, "main.js"), main);
}
