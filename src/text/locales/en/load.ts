export const load = { commands: {}, options: {} };
