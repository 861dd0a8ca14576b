import type { checks as english } from "../en/checks.js";

export const checks: typeof english = {};
