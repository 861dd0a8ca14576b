import { createPrivateKey, type KeyObject } from "node:crypto";
import {
  type AddClientAuthentication,
  createPrivateKeyJwtAuth,
  type OAuthClientInformationMixed,
  registerClient,
} from "@modelcontextprotocol/client";
import { readText } from "../../base/files/read-text.js";
import { advice } from "../../base/report/advice.js";
import { Problem, usageProblem } from "../../base/report/problem.js";
import { VERSION } from "../../base/util/version.js";
import type { OAuthSettings } from "../../wire/target/remote-settings.js";
import type { SignInAttempt } from "./attempt.js";
import type { AuthServerInfo } from "./discovery.js";
import { refusal } from "./explain.js";

/** Who we are to an authorization server, in the form that the SDK's functions take. */
export interface Identity {
  clientInformation: OAuthClientInformationMixed;
  addClientAuthentication?: AddClientAuthentication;
}

/** A client that we registered, and what for. */
export interface Registration {
  clientId: string;
  clientSecret?: string;
  method?: string;
  redirectUri: string;
  scope?: string;
}

const CURVE_ALGORITHMS: Record<string, string> = { prime256v1: "ES256", secp384r1: "ES384", secp521r1: "ES512" };

/** The client that the user supplied. */
export function suppliedIdentity(settings: OAuthSettings): Identity | undefined {
  const { clientId, clientSecretFromEnv: variable, privateKeyFile } = settings;
  if (clientId === undefined) return undefined;
  // A variable on the command line replaces the secret in a host's file.
  const secret = variable === undefined ? settings.clientSecret : process.env[variable]?.trim();
  if (variable !== undefined && !secret) {
    // A secret given here by mistake must not be repeated.
    const name = /^[A-Z_][A-Z\d_]*$/.test(variable) ? variable : "that was named";
    throw usageProblem(
      `The environment variable ${name} is not set.`,
      "Give the name of the variable that holds the OAuth client's secret.",
    );
  }
  return {
    clientInformation: { client_id: clientId, client_secret: secret },
    addClientAuthentication: privateKeyFile === undefined ? undefined : signer(clientId, privateKeyFile),
  };
}

export function documentIdentity(
  { clientMetadataUrl }: OAuthSettings,
  { metadata }: AuthServerInfo,
): Identity | undefined {
  if (!clientMetadataUrl || metadata?.client_id_metadata_document_supported !== true) return undefined;
  return { clientInformation: { client_id: clientMetadataUrl } };
}

export function registeredIdentity({ clientId, clientSecret, method }: Registration): Identity {
  return {
    clientInformation: {
      client_id: clientId,
      client_secret: clientSecret,
      ...(method && { token_endpoint_auth_method: method }),
    },
  };
}

export async function register(
  { issuer, metadata }: AuthServerInfo,
  redirectUri: string,
  scope: string | undefined,
  attempt: SignInAttempt,
): Promise<Registration> {
  attempt.step = "registration";
  if (metadata && !metadata.registration_endpoint) {
    const document = metadata.client_id_metadata_document_supported
      ? advice`, or name a client's document with {oauthClientMetadataUrl}`
      : "";
    throw refusal(
      `${issuer} does not let clients register themselves.`,
      advice`Register one there and pass {oauthClientId}${document}.`,
    );
  }
  const offered = metadata?.token_endpoint_auth_methods_supported ?? [];
  const clientMetadata = {
    client_name: "MCP Workbench",
    software_version: VERSION,
    application_type: redirectUri.startsWith("https:") ? "web" : "native",
    redirect_uris: [redirectUri],
    grant_types: [
      "authorization_code",
      ...(metadata?.grant_types_supported?.includes("refresh_token") === false && !scope?.includes("offline_access")
        ? []
        : ["refresh_token"]),
    ],
    response_types: ["code"],
    token_endpoint_auth_method:
      ["none", "client_secret_basic", "client_secret_post"].find((each) => offered.includes(each)) ?? "none",
  };
  const client = await registerClient(issuer, { metadata, clientMetadata, scope, fetchFn: attempt.fetchFn }).catch(
    (error: unknown) => {
      if (metadata) throw error;
      throw refusal(
        "The server publishes no OAuth metadata, and the default registration endpoint did not work.",
        advice`It may need a fixed token instead of OAuth: pass that with {header}.`,
      );
    },
  );
  return {
    clientId: client.client_id,
    clientSecret: client.client_secret,
    method: client.token_endpoint_auth_method,
    redirectUri,
    scope,
  };
}

function signer(clientId: string, file: string): AddClientAuthentication {
  const key = parseKey(readText(file));
  const alg =
    key?.asymmetricKeyType === "rsa" ? "RS256" : CURVE_ALGORITHMS[key?.asymmetricKeyDetails?.namedCurve ?? ""];
  if (!key || !alg) {
    throw new Problem({
      code: "file",
      message: `${file} holds no RSA or EC private key.`,
      help: "It must be PEM, with no passphrase.",
    });
  }
  const privateKey = key.export({ type: "pkcs8", format: "pem" }).toString();
  return createPrivateKeyJwtAuth({ issuer: clientId, subject: clientId, privateKey, alg });
}

function parseKey(pem: string): KeyObject | undefined {
  try {
    return createPrivateKey(pem);
  } catch {
    return undefined;
  }
}
