import type { agent as english } from "../en/agent.js";

export const agent: typeof english = { commands: {}, options: {} };
