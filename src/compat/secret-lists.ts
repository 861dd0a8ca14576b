const STRING = /"(?:[^"\\]|\\.){0,8192}"|'(?:[^'\\]|\\.){0,8192}'/.source;

/** Finds a list of strings under one of these keys, in JSON or a Python dict that travels as text. */
export function listsUnder(key: RegExp): RegExp {
  const start = `\\[(?<=(?:${key.source})[\\w-]{0,64}["'] {0,8}:\\s{0,8}\\[)`;
  return new RegExp(`${start}\\s*(?:${STRING})(?:\\s*,\\s*(?:${STRING}))*\\s*\\]`, "gi");
}
