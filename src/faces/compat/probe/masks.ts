import type { MaskProfile } from "../../../base/secrets/redact.js";

const SECRET_KEY = /password|token|secret|authorization/i;
const HARMLESS_KEY = /^progressToken$|(?:max|min|num|input|output|total)_?tokens/i;

const isSecretKey = (key: string): boolean => SECRET_KEY.test(key) && !HARMLESS_KEY.test(key);

/** The masks of mcp-probe, on top of ours: the whole value under such a key is hidden, whatever its type. */
export const PROBE_MASKS: MaskProfile = {
  mask: "***",
  isSecretKey,
  hidesWhole: isSecretKey,
};
