// A parameter, or else a word that begins the next scheme's challenge.
const PART = /([\w!#$%&'*+.^`|~-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** The parameters of the Bearer challenge in a WWW-Authenticate header, by lower-case name, if it has one. */
export function bearerChallenge(header: string): Map<string, string> | undefined {
  let bearer: Map<string, string> | undefined;
  let isInBearer = false;
  let readUpTo = 0;
  for (const { 0: whole, 1: word = "", 2: quoted, 3: bare, index } of header.matchAll(PART)) {
    const [name, value] = [word.toLowerCase(), quoted?.replace(/\\(.)/g, "$1") ?? bare];
    // With no comma before it, a word is the rest of a value that should have been quoted.
    if (value === undefined && (readUpTo === 0 || header.slice(readUpTo, index).includes(","))) {
      isInBearer = name === "bearer";
      if (isInBearer) bearer ??= new Map();
    } else if (isInBearer && value && !bearer?.has(name)) bearer?.set(name, value);
    readUpTo = index + whole.length;
  }
  return bearer;
}

/** The header into which a gateway has moved the challenge, as Amazon API Gateway does. */
export function renamedChallenge(names: string[]): string | undefined {
  const found = names.filter((name) => /www-authenticate/i.test(name));
  return found.some((name) => name.toLowerCase() === "www-authenticate") ? undefined : found[0];
}

export const RENAMED_CHALLENGE_HELP =
  "Have the gateway send it as WWW-Authenticate: in Amazon API Gateway, by a gateway response, or by an edge function in front.";
