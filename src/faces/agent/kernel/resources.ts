import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import { ArtifactError } from "../../../engines/artifacts/errors.js";
import type { Environment } from "../environment.js";
import { logFailure } from "../results.js";
import type { Kernel } from "./kernel.js";
import { ARTIFACT_URI_PREFIX, CONTEXT_URI, MARKDOWN } from "./visibility.js";

export function readResource(
  uri: string,
  kernel: Kernel,
  hidesTools: boolean,
  environment: Environment,
): ReadResourceResult {
  const text = uri === CONTEXT_URI ? kernel.document(hidesTools) : artifactText(uri, kernel, environment);
  return { contents: [{ uri, mimeType: MARKDOWN, text }] };
}

function artifactText(uri: string, { store }: Kernel, environment: Environment): string {
  if (!URL.canParse(uri))
    throw refusal("Invalid resource URI", "resource.uri_invalid", ProtocolErrorCode.InvalidParams);
  if (!uri.startsWith(ARTIFACT_URI_PREFIX)) throw new ResourceNotFoundError(uri);
  try {
    return store.get(uri.slice(ARTIFACT_URI_PREFIX.length)).document.text;
  } catch (error) {
    logFailure("resources/read", error, environment);
    if (!(error instanceof ArtifactError)) throw error;
    if (error.fault === "not_found") throw new ResourceNotFoundError(uri);
    const code = error.fault === "read_failed" ? ProtocolErrorCode.InternalError : ProtocolErrorCode.InvalidParams;
    throw refusal(error.title, `artifact.${error.fault}`, code, error.message);
  }
}

function refusal(title: string, code: string, rpcCode: number, detail?: string): ProtocolError {
  return new ProtocolError(rpcCode, title, { title, code: `workbench.${code}`, retryable: false, detail });
}
