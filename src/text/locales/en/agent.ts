export const agent = { commands: {}, options: {} };
