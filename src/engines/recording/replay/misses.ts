import { stringifyJson } from "../../../base/json/codec.js";
import type { Json, JsonObject } from "../../../base/json/value.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { truncate } from "../../../base/text/escape.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import type { RecordedCall } from "../calls.js";
import { askedFor, type LiveRequest, type Script } from "./script.js";

/** The JSON-RPC error for a request that the trace cannot answer. */
export type Miss = { code: number; message: string; data?: JsonObject };

const LONGEST_QUOTE = 300;

/** Builds the errors for unmatched requests. Each names a recorded request. */
export class Misses {
  constructor(
    private readonly script: Script,
    private readonly redactor: Redactor,
  ) {}

  otherEra({ isStateless, params }: LiveRequest): Miss {
    if (isStateless) {
      return { code: ERROR_CODES.methodNotFound, message: "The trace is of a revision that begins with initialize." };
    }
    const data = { supported: [STATELESS], requested: params.protocolVersion ?? "" };
    return { code: ERROR_CODES.unsupportedVersion, message: `The trace is of revision ${STATELESS} only.`, data };
  }

  unknown(request: LiveRequest): Miss {
    const nearest = this.script.nearest(request);
    const code = nearest?.method === request.method ? ERROR_CODES.invalidParams : ERROR_CODES.methodNotFound;
    const lack = `The trace has no ${this.#describe(request)}.`;
    if (!nearest) return { code, message: lack };
    return this.#naming(nearest, code, `${lack} The nearest is ${this.#describe(nearest)}, on line ${nearest.line}.`);
  }

  unanswered(call: RecordedCall): Miss {
    const message = `The trace has ${this.#describe(call)} on line ${call.line}, but no whole answer to it.`;
    return this.#naming(call, ERROR_CODES.internal, message);
  }

  ambiguous(call: RecordedCall): Miss {
    const fact = `The trace has different answers to ${this.#describe(call)}, from line ${call.line}, and masks what might tell them apart.`;
    return this.#naming(call, ERROR_CODES.internal, `${fact} Record with made-up secrets and --show-secrets.`);
  }

  otherAnswer(call: RecordedCall, method: string, recorded: JsonObject | undefined): Miss {
    const fact = `The trace has ${this.#describe(call)} on line ${call.line}, but there the client answered ${method}`;
    return this.#naming(
      call,
      ERROR_CODES.invalidParams,
      `${fact} with ${this.#quote(recorded?.result ?? recorded ?? null)}.`,
    );
  }

  #naming({ method, params, line }: RecordedCall, code: number, message: string): Miss {
    return { code, message, data: { nearest: { method, params: this.redactor.json(askedFor(method, params)), line } } };
  }

  #describe({ method, params }: LiveRequest): string {
    const asked = askedFor(method, params);
    return `${truncate(method, 100)}${Object.keys(asked).length > 0 ? ` ${this.#quote(asked)}` : ""}`;
  }

  #quote(value: Json): string {
    this.redactor.addData(value);
    return truncate(stringifyJson(this.redactor.json(value)), LONGEST_QUOTE);
  }
}
