import { defineConfig } from "vitest/config";

// Each test starts a server, which can take longer than the default allows.
export default defineConfig({ cacheDir: "../../node_modules/.vite", test: { testTimeout: 60_000 } });
