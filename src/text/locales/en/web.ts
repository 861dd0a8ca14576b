export const web = { commands: {}, options: {} };
