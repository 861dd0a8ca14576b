import type { tests as english } from "../en/tests.js";

export const tests: typeof english = {};
