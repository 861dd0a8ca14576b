export const EXIT = { ok: 0, failed: 1, usage: 2, system: 3 } as const;
