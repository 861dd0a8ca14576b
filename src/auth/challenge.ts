import { extractWWWAuthenticateParams } from "@modelcontextprotocol/client";

/** The parameters of the Bearer challenge in a WWW-Authenticate header. */
export function readChallenge(header: string): ReturnType<typeof extractWWWAuthenticateParams> {
  // The SDK reads only a header that starts with it, and a server may offer Basic first.
  const bearer = /(?:^|,\s*)(Bearer .*)/i.exec(header)?.[1] ?? "";
  return extractWWWAuthenticateParams(new Response(null, { headers: { "WWW-Authenticate": bearer } }));
}
