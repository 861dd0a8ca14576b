import type { web as english } from "../en/web.js";

export const web: typeof english = { commands: {}, options: {} };
