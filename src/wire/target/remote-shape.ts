import { boolean, mismatch, name, object, oneOf, Shape } from "../../base/files/shape/shape.js";
import { isObject } from "../../base/json/value.js";
import { GRANTS, given, type OAuthSettings } from "./remote-settings.js";

const oauthSettings = object({
  grant: oneOf(GRANTS).describe("client_credentials needs no person.").optional(),
  scope: name.describe("Scopes with spaces between them, in place of those that the server suggests.").optional(),
  clientId: name.describe("A client that is already registered.").optional(),
  clientSecretFromEnv: name.describe("The variable that holds the client's secret.").optional(),
  privateKeyFile: name.describe("A PEM key that signs the client's JWT, in place of a secret.").optional(),
  clientMetadataUrl: name.describe("The URL of a Client ID Metadata Document.").optional(),
  issuer: name.describe("The only authorization server to deal with.").optional(),
  redirectUri: name.describe("The loopback URL to listen on for the redirect.").optional(),
  cacheFile: name.describe("Keeps tokens between runs. Do not commit it.").optional(),
});

const oauth = new Shape<OAuthSettings | undefined>(
  { anyOf: [{ type: "boolean" }, oauthSettings.schema] },
  (value, at) => {
    if (typeof value === "boolean") return value ? {} : undefined;
    return isObject(value) ? given(oauthSettings.read(value, at)) : mismatch(at, "true, false or a mapping", value);
  },
);

/** The keys of a server that say how to reach its URL. They are named as in HttpTarget. */
export const REMOTE_FIELDS = {
  oauth: oauth.describe("Sign in when the server asks for it: true, or settings.").optional(),
  proxy: name.describe('A proxy\'s URL, or "none". By default HTTPS_PROXY, HTTP_PROXY and NO_PROXY decide.').optional(),
  caFile: name.describe("PEM certificates to trust besides the usual ones.").optional(),
  clientCertFile: name.describe("A PEM client certificate.").optional(),
  clientKeyFile: name.describe("Its private key, if that is not in the same file.").optional(),
  blockPrivate: boolean.describe("Refuse loopback and private addresses.").optional(),
};
