import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Most tests start real processes, which a busy two-core machine makes slow.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests spend much of their time waiting for a process.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        extends: true,
        test: {
          name: "main",
          include: ["src/**/*.test.ts", "ui/**/*.test.ts", "test/**/*.test.ts"],
          exclude: ["test/interop/**"],
        },
      },
      { extends: true, test: { name: "interop", include: ["test/interop/**/*.test.ts"], testTimeout: 300_000 } },
    ],
  },
});
