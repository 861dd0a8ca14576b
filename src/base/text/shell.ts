export type Shell = "posix" | "powershell" | "cmd";

/** A part of one word: plain text, the value of an environment variable, or a text many times over. */
export type Piece = string | { variable: string } | { unit: string; times: number };

/** Git Bash sets `SHELL`, and of Windows's own two shells only cmd.exe sets `PROMPT`. */
export function usersShell({ platform, env }: Pick<NodeJS.Process, "platform" | "env"> = process): Shell {
  if (platform !== "win32" || env.SHELL) return "posix";
  return env.PROMPT ? "cmd" : "powershell";
}

/** A command line that can be pasted into the user's shell. */
export function shellLine(words: readonly string[], shell = usersShell()): string {
  return words.map((word) => shellWord([word], shell)).join(" ");
}

export function shellWord(pieces: readonly Piece[], shell = usersShell()): string {
  if (shell === "posix") return pieces.map(forPosix).join("") || "''";
  const [only] = pieces;
  // PowerShell keeps a bare -- for itself.
  if (pieces.length === 1 && typeof only === "string" && /^(?!--$)[\w+=:./\\-]+$/.test(only)) return only;
  if (shell === "cmd") return forCmd(pieces);
  // Double quotes suit cmd.exe too, which matters when one of the two was started by the other.
  if (pieces.every((piece) => typeof piece === "string")) return forPowerShell(pieces.join(""));
  return `(${pieces.map(forPowerShell).join("+")})`;
}

function forPosix(piece: Piece): string {
  if (typeof piece === "string") return /^[\w@%+=:,./-]*$/.test(piece) ? piece : `'${piece.replaceAll("'", `'\\''`)}'`;
  if ("variable" in piece) return `"$${piece.variable}"`;
  const format = `%.0s${piece.unit.replaceAll("\\", "\\\\").replaceAll("%", "%%")}`;
  return `"$(printf ${forPosix(format)} $(seq ${piece.times}))"`;
}

function forPowerShell(piece: Piece): string {
  // It takes typographic quotes for plain ones.
  if (typeof piece === "string") return `"${piece.replace(/[`$"\u201c-\u201e]/g, "`$&")}"`;
  if ("variable" in piece) return `"\${env:${piece.variable}}"`;
  return `${forPowerShell(piece.unit)}*${piece.times}`;
}

function forCmd(pieces: readonly Piece[]): string {
  // Nothing escapes % inside quotes, so the quotes close around it. Backslashes are doubled only before a quote.
  const escaped = (text: string): string =>
    text.replace(/(\\*)(["%])/g, (_, slashes, mark) => `${slashes}${slashes}${mark === "%" ? '"^%"' : '""'}`);
  const inside = pieces.map((piece) => {
    if (typeof piece === "string") return escaped(piece);
    return "variable" in piece ? `%${piece.variable}%` : escaped(piece.unit.repeat(piece.times));
  });
  return `"${inside.join("").replace(/\\+$/, "$&$&")}"`;
}
