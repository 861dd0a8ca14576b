import { once } from "node:events";
import { existsSync } from "node:fs";
import { isIP, type Socket } from "node:net";
import { connect, createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import { readText } from "../../base/files/read-text.js";
import { advice } from "../../base/report/advice.js";
import { messageOf, Problem, usageProblem } from "../../base/report/problem.js";
import type { NetworkSettings } from "../target/remote-settings.js";
import { hostOf } from "./dialer.js";

/** Reads the certificate files, and returns a function that wraps a socket in TLS. */
export function tlsWrapper(
  settings: NetworkSettings,
  showsCertificate: boolean,
): (socket: Socket, url: URL) => Promise<Socket> {
  const secureContext = contextOf(showsCertificate ? settings : { caFile: settings.caFile });
  return async (socket, url) => {
    const host = hostOf(url);
    const secured = connect({ socket, host, servername: isIP(host) ? undefined : host, secureContext });
    await once(secured, "secureConnect").catch((error: NodeJS.ErrnoException) => {
      // Otherwise a reset would look like a failure of the HTTP exchange, which never began.
      throw error.code === "ECONNRESET" ? Object.assign(error, { code: "EPROTO" }) : error;
    });
    return secured;
  };
}

function contextOf({ caFile, clientCertFile, clientKeyFile }: NetworkSettings): SecureContext {
  if (clientKeyFile && !clientCertFile)
    throw usageProblem("A client key needs its certificate.", advice`Add {clientCert FILE}.`);
  const ca = caFile && [...usualCertificates(), readPem(caFile, "CERTIFICATE")];
  if (!clientCertFile) return createSecureContext({ ca });
  const cert = readPem(clientCertFile, "CERTIFICATE");
  const key = readPem(
    clientKeyFile ?? clientCertFile,
    "PRIVATE KEY",
    clientKeyFile ? undefined : advice`Add {clientKey FILE}.`,
  );
  try {
    return createSecureContext({ ca, cert, key });
  } catch (error) {
    throw new Problem({
      code: "file",
      message: `The client certificate ${clientCertFile} cannot be used.`,
      help: "The key must belong to the certificate, and have no passphrase.",
      evidence: [{ label: "cause", text: messageOf(error) }],
    });
  }
}

/** Giving Node any CA replaces these defaults. */
function usualCertificates(): string[] {
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  return [...rootCertificates, ...(extra && existsSync(extra) ? [readText(extra)] : [])];
}

function readPem(file: string, label: string, help = "Convert a DER or PKCS#12 file to PEM with openssl."): string {
  const text = readText(file);
  if (text.includes(`${label}-----`)) return text;
  throw new Problem({ code: "file", message: `${file} holds no PEM ${label.toLowerCase()}.`, help });
}
