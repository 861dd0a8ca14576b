import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { stringifyJson, tryParseJson } from "../../../base/json/codec.js";
import { entriesOf, isObject } from "../../../base/json/value.js";
import { isProblem, problemOf, usageProblem } from "../../../base/report/problem.js";
import { DEFAULT_LIMITS } from "../../../base/util/limits.js";
import type { Connection } from "../../../services/client/connection.js";
import type { ListName } from "../../../wire/protocol/methods.js";
import { PROTOCOL_CHOICES } from "../../../wire/protocol/revisions.js";
import type { RestApi } from "../../web/app.js";
import { jsonObject } from "../../web/rpc/procedure.js";
import { BLANK_FORM, type ConnectForm } from "../../web/servers/form.js";
import { credentialHeaders, planOf } from "../../web/servers/read-form.js";
import type { Workspace } from "../../web/workspace.js";
import { Explorer } from "./explorer.js";
import { withNulls } from "./nulls.js";

const required = z.string("It is required, as a string.").min(1, "It must not be empty.");
const optional = z.string().default("");

const byName = z.object({ name: required, arguments: jsonObject.default({}) });
const byUri = z.object({ uri: required });

/** It has no field for a command, so these routes can start no process. */
const connectRequest = z
  .object({
    url: required,
    auth_type: z.enum(["none", "bearer", "header", "oauth"]).default("none"),
    auth_value: optional,
    header_name: optional,
    protocol: z.enum(PROTOCOL_CHOICES).default("auto"),
    oauth_scope: optional,
    oauth_client_id: optional,
    oauth_client_secret: optional,
    oauth_client_metadata_url: optional,
  })
  .transform(
    (body): ConnectForm => ({
      ...BLANK_FORM,
      kind: "url",
      url: body.url,
      auth: body.auth_type,
      token: body.auth_value,
      headers: [[body.header_name, body.auth_value]],
      protocol: body.protocol,
      scope: body.oauth_scope,
      clientId: body.oauth_client_id,
      clientSecret: body.oauth_client_secret,
      clientMetadataUrl: body.oauth_client_metadata_url,
    }),
  );

/** A field that is null counts as absent. */
async function readBody<T>(c: Context, shape: z.ZodType<T>): Promise<T> {
  const body = tryParseJson(await c.req.text());
  if (!isObject(body)) throw usageProblem("The body must be a JSON object.");
  const parsed = shape.safeParse(Object.fromEntries(entriesOf(body).filter(([, value]) => value !== null)));
  if (parsed.success) return parsed.data;
  throw usageProblem(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join(" "));
}

const LIST_ROUTES: Record<string, ListName[]> = {
  "/tools": ["tools"],
  "/resources": ["resources", "resourceTemplates"],
  "/prompts": ["prompts"],
};

/** MCP Explorer's documented routes. */
export function explorerApi({ settings, connectOptions }: Workspace): RestApi {
  const explorer = new Explorer(settings, connectOptions);
  const { signIns, redactor } = explorer;
  const app = new Hono();
  const said = (problem: { message: string } | undefined): string | null =>
    problem ? redactor.text(problem.message) : null;
  const connection = (): Connection => {
    if (explorer.server?.view.state !== "connected") throw usageProblem("Not connected");
    return explorer.server.connection;
  };
  const maxSize = DEFAULT_LIMITS.frameBytes;
  app.use(bodyLimit({ maxSize, onError: (c) => answer(c, { error: `The body is over ${maxSize} bytes.` }, 413) }));
  app.onError((error, c) => answer(c, { error: said(problemOf(error)) }, isProblem(error, "usage") ? 400 : 500));

  app.post("/connect", async (c) => {
    const form = await readBody(c, connectRequest);
    const plan = planOf(form);
    for (const [, value] of credentialHeaders(form)) redactor.addSecret(value);
    signIns.origin = new URL(c.req.url).origin;
    const { state, info, problem } = (await explorer.connect(plan)).view;
    if (state === "connected")
      return answer(c, { status: state, server_info: withNulls("serverInfo", info?.serverInfo) });
    if (state === "connecting")
      return answer(c, { status: "authorization required", authorization_url: signIns.pending.at(-1)?.page }, 202);
    const error = said(problem) ?? "Another request ended this attempt.";
    return answer(c, { error }, problem?.code === "timeout" ? 504 : 502);
  });
  app.post("/disconnect", async (c) => {
    const wasOpen = ["connected", "connecting"].includes(explorer.server?.view.state ?? "");
    await explorer.disconnect();
    return answer(c, { status: wasOpen ? "disconnected" : "already disconnected" });
  });
  app.post("/oauth/forget", async (c) => {
    if (explorer.server?.view.usesOAuth) await explorer.disconnect();
    await signIns.forget();
    return answer(c, { status: "forgotten" });
  });

  /** A ping that needs a sign-in would wait for the person, who learns of it only from /status. */
  const check = async (): Promise<string | null> => said(await explorer.untilPersonIsNeeded(explorer.server?.check()));
  app.get("/status", async (c) => {
    const error = await check();
    const view = explorer.server?.view;
    const info = view?.state === "connected" ? view.info : undefined;
    return answer(c, {
      connected: info !== undefined,
      server_info: withNulls("serverInfo", info?.serverInfo),
      capabilities: withNulls("capabilities", info?.serverCapabilities),
      error,
      protocol_version: info?.protocolVersion ?? null,
      transport: info?.transport ?? null,
      authorization_url: signIns.pending.at(-1)?.page ?? null,
    });
  });
  app.get("/ping", async (c) => {
    const error = (await check()) ?? (explorer.server?.view.state === "connected" ? null : "Not connected");
    return answer(c, { alive: error === null, error });
  });

  for (const [path, names] of Object.entries(LIST_ROUTES)) {
    app.get(path, async (c) => {
      const listings = await Promise.all(names.map((name) => connection().list(name, { fresh: true })));
      const lists = names.map((name, index) => {
        const listing = listings[index];
        return [name, withNulls(name, listing?.problem ? [] : listing?.items)];
      });
      const error = said(listings.find(({ problem }) => problem)?.problem) ?? undefined;
      return answer(c, { ...Object.fromEntries(lists), error });
    });
  }
  app.post("/tools/call", async (c) => {
    const [server, body] = [connection(), await readBody(c, byName)];
    return answer(c, withNulls("toolResult", await server.callTool(body.name, body.arguments)));
  });
  app.post("/resources/read", async (c) => {
    const [server, body] = [connection(), await readBody(c, byUri)];
    return answer(c, withNulls("resourceResult", await server.readResource(body.uri)));
  });
  app.post("/prompts/get", async (c) => {
    const [server, body] = [connection(), await readBody(c, byName)];
    return answer(c, withNulls("promptResult", await server.getPrompt(body.name, body.arguments)));
  });
  return { routes: app, signIns, close: () => explorer.disconnect() };
}

/** `c.json` would round large numbers. */
function answer(c: Context, body: unknown, status: ContentfulStatusCode = 200): Response {
  return c.body(stringifyJson(body), status, { "Content-Type": "application/json" });
}
