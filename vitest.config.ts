import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These need only Node, but start so many servers that they would take `npm test` past five minutes. */
const SLOW = [
  "test/conformance/{broken-servers,extensions,probes}.test.ts",
  "test/{action,demo,real-servers}.test.ts",
  "test/properties/verdicts.test.ts",
];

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
        },
      },
      {
        extends: true,
        test: { name: "interop", include: ["test/interop/**/*.test.ts", ...SLOW], testTimeout: 300_000 },
      },
    ],
  },
});
