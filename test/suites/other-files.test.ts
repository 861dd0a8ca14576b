import { expect, test } from "vitest";
import { otherKindOf } from "../../src/engines/suite/compat/recognise.js";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";

const json = (value) => JSON.stringify(value, null, 2);
const NPM = { registryType: "npm", identifier: "orchard", version: "1.0.0-rc.x", transport: { type: "stdio" } };
const ENTRY = {
  $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
  name: "com.example/orchard",
  description: "Counts trees",
  version: "1.0.0",
  packages: [{ ...NPM, packageArguments: [{ type: "named", name: "--port", value: "1" }] }],
  remotes: [{ type: "sse", url: "https://{farm}.example.com/sse", variables: { farm: { isRequired: true } } }],
};
const MANIFEST = {
  manifest_version: "0.3",
  name: "orchard",
  version: "1.0.0",
  description: "Counts trees",
  author: { name: "Orchard" },
  server: { type: "node", entry_point: "s.js", mcp_config: { command: "node", args: ["${user_config.farm}"] } },
};

test("validate knows a registry entry, a manifest and a host's config, and run does not call them broken", async () => {
  const files = {
    "server.json": json({ ...ENTRY, website_url: "https://example.com" }),
    "manifest.json": json({ ...MANIFEST, icon: "icon.png" }),
    ".mcp.json": json({ a: { command: "node" }, b: { type: "ws", url: "wss://a.invalid" } }),
    "opencode.jsonc": '// mine\n{ "mcp": { "tests": { "type": "local", "command": ["node"], "enabled": false }, } }',
  };
  const { dir: cwd } = scratch({
    ...files,
    "icon.png": Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    "package.json": json({ name: "orchard", mcpName: ENTRY.name }),
  });
  const { code, stdout } = await workbench(["validate", "--json", ...Object.keys(files)], { cwd });
  const summary = JSON.parse(stdout).files.map(({ kind, servers, warnings }) => [
    kind,
    servers,
    ...warnings.map((w) => w.message),
  ]);
  expect([code, ...summary]).toEqual([
    0,
    ["registry-entry", undefined, 'The registry does not know the key "website_url".'],
    ["bundle-manifest", undefined, expect.stringContaining('"user_config" has no "farm"')],
    ["host-config", ["a", "b"], expect.stringContaining("WebSocket")],
    ["host-config", ["tests"]],
  ]);
  const { stdout: report, stderr } = await workbench(["run", "manifest.json"], { cwd });
  expect(report + stderr).toContain("manifest.json is an MCPB manifest, not a suite.");
});

test("an empty server.json or manifest.json is no suite", () => {
  expect(["server.json", "manifest.json"].map((file) => otherKindOf("", file))).toEqual([
    "registry-entry",
    "bundle-manifest",
  ]);
});

test("validate names every mistake in them", async () => {
  const files = {
    "server.json": json({
      ...ENTRY,
      description: "x".repeat(101),
      version: "^1.0.0",
      packages: [
        { ...NPM, version: "1.x" },
        { ...NPM, registryType: "mcpb" },
      ],
      remotes: [
        { type: "sse", url: "https://{farm}.example.com" },
        { type: "sse", url: "http://localhost:3000" },
      ],
    }),
    "manifest.json": json({ ...MANIFEST, manifest_version: "0.2", icon: "package.json", icons: [], licence: "MIT" }),
    ".cursor/mcp.json": json({ mcpServers: { a: { comand: "node" }, b: { command: "node", args: "s.js" } } }),
  };
  const { dir: cwd } = scratch({ ...files, "package.json": json({ name: "orchard" }) });
  const { code, stderr } = await workbench(["validate", ...Object.keys(files)], { cwd });
  expect(code).toBe(1);
  expect(stderr.match(/(?<=^error: ).*/gm)).toEqual(
    [
      '"mcpName" in package.json is not "com.example/orchard"',
      '"description" has 101 characters, and the registry takes 100',
      '"version" must be one exact version, not "^1.0.0"',
      '"version" must be one exact version, not "1.x"',
      'A package of type mcpb needs "fileSha256"',
      "GitHub or GitLab release",
      'nothing defines "farm"',
      "a public https:// URL",
      "package.json is not a PNG",
      '"icons" needs "manifest_version" 0.3',
      'Unknown key "licence"',
      '"a" has no "command"',
      '"b" has a bad "args"',
    ].map((text) => expect.stringContaining(text)),
  );
});
