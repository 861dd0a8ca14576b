/** The lower-case words of an identifier, however it is cased: `getHTTP-v2_user` gives get, http, v2, user. */
export function wordsOf(identifier: string): string[] {
  return (
    identifier
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}
