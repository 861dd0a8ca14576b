import type { Context } from "hono";
import { z } from "zod";
import { tryParseJson } from "../../../base/json/codec.js";
import { entriesOf, isObject } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { PROTOCOL_CHOICES } from "../../../wire/protocol/revisions.js";
import { jsonObject } from "../../web/rpc/procedure.js";
import { BLANK_FORM, type ConnectForm } from "../../web/servers/form.js";

const required = z.string("It is required, as a string.").min(1, "It must not be empty.");
const optional = z.string().default("");

export const byName = z.object({ name: required, arguments: jsonObject.default({}) });
export const byUri = z.object({ uri: required });

/** It has no field for a command, so these routes can start no process. */
export const connectRequest = z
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
export async function readBody<T>(c: Context, shape: z.ZodType<T>): Promise<T> {
  const body = tryParseJson(await c.req.text());
  if (!isObject(body)) throw usageProblem("The body must be a JSON object.");
  const parsed = shape.safeParse(Object.fromEntries(entriesOf(body).filter(([, value]) => value !== null)));
  if (parsed.success) return parsed.data;
  throw usageProblem(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join(" "));
}
