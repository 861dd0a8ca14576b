import type { protocol as english } from "../en/protocol.js";

export const protocol: typeof english = {};
