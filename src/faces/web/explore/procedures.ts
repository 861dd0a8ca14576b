import { z } from "zod";
import { entriesOf, type Json, type JsonObject, listAt, objectAt } from "../../../base/json/value.js";
import { learnArguments, passwordFields } from "../../../base/schema/arguments/password-fields.js";
import { expandTemplate } from "../../../base/schema/arguments/uri-template.js";
import { MASK } from "../../../base/secrets/redact.js";
import type { Connection } from "../../../services/client/connection.js";
import { missingCapability } from "../../../wire/protocol/methods.js";
import { type Invocation, jsonObject, noInput, procedure, watchState } from "../rpc/procedure.js";
import { ofServer } from "../servers/procedures.js";
import type { Server } from "../servers/server.js";
import type { Workspace } from "../workspace.js";
import type { CallRequest, CallRow } from "./call.js";
import { checkValue } from "./check.js";
import { History } from "./history.js";
import { type Offer, parametersOf, WaitingOffers } from "./offers.js";
import type { QuestionView } from "./questions.js";
import { Subscriptions, type SubscriptionView } from "./subscriptions.js";
import { unmasked, unmaskedArguments } from "./unmask.js";

/** Whatever came over the socket is JSON. */
const json = z.custom<Json>((value) => value !== undefined, "It must be given.");
const ofCall = ofServer.extend({ id: z.number() });
/** A URI, or with `variables` a template. */
const resource = z.object({ item: z.string(), variables: json.optional() });

const timeoutMs = z.int().positive().optional();

export const historyOf = oneForEach((server: Server) => new History(server));
const subscriptionsOf = oneForEach((server: Server) => new Subscriptions(server));
const offersOf = oneForEach((_: Workspace) => new WaitingOffers());

export const exploreProcedures = {
  /** Resolves when the call has ended, with the values that it offers to the parameter store. */
  "calls.run": procedure({
    input: ofServer.extend({
      kind: z.enum(["tools", "resources", "prompts"]),
      item: z.string(),
      input: json.optional(),
      schema: json.optional(),
      timeoutMs,
    }),
    async run({ serverId, kind, item, input, schema = true, timeoutMs }, invocation) {
      const { workspace } = invocation;
      const server = workspace.servers.get(serverId);
      const marked = [...new Set(passwordFields(schema))];
      learnArguments(workspace.servers.redactorOf(serverId), input, schema);
      const params = await paramsOf({ kind, item, input }, server.connection);
      const violations = input === undefined ? [] : (await checkValue(schema, input)).violations;
      return perform(server, { kind, item, input, params, violations, marked, timeoutMs }, invocation);
    },
  }),
  "calls.rerun": procedure({
    input: ofCall.extend({ timeoutMs }),
    run({ serverId, id, timeoutMs }, invocation) {
      const server = invocation.workspace.servers.get(serverId);
      return perform(server, { ...historyOf(server).get(id).request, timeoutMs }, invocation);
    },
  }),
  "calls.watchOffers": procedure({
    input: noInput,
    run(_, invocation: Invocation<Offer[]>) {
      const offers = offersOf(invocation.workspace);
      return watchState(invocation, offers.changes, () => offers.take());
    },
  }),
  "calls.cancel": procedure({
    input: ofCall,
    run: ({ serverId, id }, { workspace }) => historyOf(workspace.servers.get(serverId)).get(id).cancel(),
  }),
  "calls.details": procedure({
    input: ofCall,
    run: ({ serverId, id }, { workspace }) => historyOf(workspace.servers.get(serverId)).get(id).ended,
  }),
  "calls.clear": procedure({
    input: ofServer,
    run: ({ serverId }, { workspace }) => historyOf(workspace.servers.get(serverId)).clear(),
  }),
  "calls.watch": procedure({
    input: ofServer,
    run({ serverId }, invocation: Invocation<CallRow[]>) {
      const history = historyOf(invocation.workspace.servers.get(serverId));
      return watchState(invocation, history.changes, () => history.rows);
    },
  }),

  "forms.check": procedure({
    input: z.object({ schema: json, value: json }),
    run: ({ schema, value }) => checkValue(schema, value),
  }),
  /** Suggests values for one of a prompt's arguments or a template's variables. `others` is the rest of the form. */
  "forms.complete": procedure({
    input: ofServer.extend({
      kind: z.enum(["resources", "prompts"]),
      item: z.string(),
      argument: z.object({ name: z.string(), value: z.string() }),
      others: jsonObject,
    }),
    async run({ serverId, kind, item, argument, others }, { workspace, signal }) {
      const { connection } = workspace.servers.get(serverId);
      const { serverCapabilities, protocolVersion } = connection.info;
      const method = "completion/complete";
      if (missingCapability(method, serverCapabilities, protocolVersion)) return { values: [], hasMore: false };
      const ref =
        kind === "prompts"
          ? { type: "ref/prompt", name: await unmasked(item, "prompts", connection) }
          : { type: "ref/resource", uri: await unmasked(item, "resourceTemplates", connection) };
      const known = entriesOf(others).filter(([name, value]) => name !== argument.name && typeof value === "string");
      const hasContext = known.length > 0 && protocolVersion >= "2025-06-18";
      const context = hasContext ? { arguments: Object.fromEntries(known) } : undefined;
      const completion = objectAt(
        await connection.request(method, { ref, argument, context }, { signal }),
        "completion",
      );
      const values = listAt(completion, "values").filter((value) => typeof value === "string");
      const usable = workspace.redactor.data(values).filter((value) => !value.includes(MASK));
      return { values: [...new Set(usable)], hasMore: completion?.hasMore === true };
    },
  }),

  "subscriptions.set": procedure({
    input: ofServer.extend({ resource, isOn: z.boolean() }),
    async run({ serverId, resource, isOn }, { workspace }) {
      const server = workspace.servers.get(serverId);
      await subscriptionsOf(server)[isOn ? "add" : "remove"](await uriOf(resource, server.connection));
    },
  }),
  "subscriptions.watch": procedure({
    input: ofServer,
    run({ serverId }, invocation: Invocation<SubscriptionView[]>) {
      const subscriptions = subscriptionsOf(invocation.workspace.servers.get(serverId));
      return watchState(invocation, subscriptions.changes, () => subscriptions.views);
    },
  }),

  "questions.watch": procedure({
    input: noInput,
    isUnmasked: true,
    run(_, invocation: Invocation<QuestionView[]>) {
      const { questions, redactor } = invocation.workspace;
      return watchState(invocation, questions.changes, () => questions.views(redactor));
    },
  }),
  "questions.answer": procedure({
    input: z.object({ id: z.number(), action: z.enum(["accept", "decline", "cancel"]), content: json.optional() }),
    run({ id, ...answer }, { workspace }) {
      workspace.redactor.addData(answer.content);
      workspace.questions.answer(id, answer);
    },
  }),
};

async function perform(server: Server, request: CallRequest, { workspace, signal }: Invocation): Promise<JsonObject> {
  const { identity, name } = server.view;
  const details = await historyOf(server).start(request).ended;
  // The browser stores these, so they are masked even under --show-secrets.
  const values = workspace.servers.redactorOf(server.id).masking.data(parametersOf(details));
  if (signal.aborted) offersOf(workspace).add({ server: { identity, name }, values });
  return values;
}

async function paramsOf(
  { kind, item, input }: Pick<CallRequest, "kind" | "item" | "input">,
  connection: Connection,
): Promise<JsonObject> {
  if (kind === "resources") return { uri: await uriOf({ item, variables: input }, connection) };
  const name = await unmasked(item, kind, connection);
  return { name, arguments: kind === "tools" && input ? await unmaskedArguments(input, name, connection) : input };
}

async function uriOf({ item, variables }: z.infer<typeof resource>, connection: Connection): Promise<string> {
  if (variables === undefined) return unmasked(item, "resources", connection);
  return expandTemplate(await unmasked(item, "resourceTemplates", connection), variables);
}

/** Created lazily, and dropped with its owner. */
function oneForEach<Owner extends object, T>(make: (owner: Owner) => T): (owner: Owner) => T {
  const made = new WeakMap<Owner, T>();
  return (owner) => {
    const thing = made.get(owner) ?? make(owner);
    made.set(owner, thing);
    return thing;
  };
}
