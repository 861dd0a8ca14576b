export const recording = { commands: {}, options: {} };
