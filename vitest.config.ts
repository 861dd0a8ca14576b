import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These need only Node, but start so many servers that they would take `npm test` past five minutes. */
const SLOW = [
  "test/{action,demo,parity,real-servers,started-server}.test.ts",
  "test/agent/serve.test.ts",
  "test/check/baseline.test.ts",
  "test/client/{http,requests}.test.ts",
  "test/compat/samples.test.ts",
  "test/conformance/{apps,broken-servers,extensions,probes}.test.ts",
  "test/fuzz/{command,planted-bugs,state}.test.ts",
  "test/lint/live.test.ts",
  "test/properties/verdicts.test.ts",
  "test/remote/oidc-provider.test.ts",
  "test/secrets/planted.test.ts",
  "test/suites/generate.test.ts",
  "test/web/{checks,suites-keep,traffic}.test.ts",
];

/** These download packages. */
const INSTALLING = ["test/interop/{action,install,tutorial,vscode,windows}.test.ts"];

// Where this is set, reading the certificates takes most of each start of Node. Only a download needs them.
const OFFLINE = { NODE_EXTRA_CA_CERTS: "" };

export default defineConfig({
  test: {
    // Most tests start real processes, which a busy two-core machine makes slow.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests spend much of their time waiting for a process.
    maxWorkers: availableParallelism() + 1,
    // Tests expect printed commands in POSIX quotes, which Windows gives where SHELL is set.
    env: process.platform === "win32" ? { SHELL: "sh" } : {},
    projects: [
      {
        extends: true,
        test: {
          name: "main",
          include: ["src/**/*.test.ts", "ui/**/*.test.ts", "test/**/*.test.ts"],
          exclude: ["test/interop/**", ...SLOW],
          env: OFFLINE,
        },
      },
      {
        extends: true,
        test: {
          name: "interop",
          include: ["test/interop/**/*.test.ts", ...SLOW],
          exclude: INSTALLING,
          env: OFFLINE,
          testTimeout: 300_000,
        },
      },
      { extends: true, test: { name: "install", include: INSTALLING, testTimeout: 300_000 } },
    ],
  },
});
