import type { recording as english } from "../en/recording.js";

export const recording: typeof english = { commands: {}, options: {} };
