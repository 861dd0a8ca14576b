import type { connect as english } from "../en/connect.js";

export const connect: typeof english = {};
