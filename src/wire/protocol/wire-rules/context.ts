import { isObject, type Json, type JsonObject, type Steps } from "../../../base/json/value.js";
import type { Frame, HeaderList, Stamp, TrafficEntry } from "../../trace/events.js";
import { META, type Message } from "../messages.js";
import type { Asked } from "../open-requests.js";
import type { Revision } from "../revisions.js";

export interface Request extends Asked {
  method: string;
  params: JsonObject;
  frame: Frame & Stamp;
  /** Whether it has the stateless revision's envelope, which the server may not support. */
  isStateless: boolean;
  /** Set if it is malformed or names two revisions, so that no revision's rules apply to the answer. */
  isIrregular: boolean;
  isCancelled?: boolean;
}

/** One HTTP request with its response. */
export interface Exchange {
  /** The log position where it began. */
  seq: number;
  line?: number;
  method: string;
  url: string;
  sentHeaders: HeaderList;
  isResuming: boolean;
  status?: number;
  headers: HeaderList;
  /** What its body holds, if that is one well-formed request or notification. */
  request?: Request;
  notification?: string;
}

/** The context in which a rule is checked, and from which a finding takes its evidence. */
export interface RuleContext {
  /** Absent while it is unknown. Only the rules that every revision has are judged then. */
  revision: Revision | undefined;
  frame?: Frame & Stamp;
  exchange?: Exchange;
  /** The request that was answered, or else the one whose stream this is. */
  request?: Request;
}

/** A place inside a result or inside params. */
export interface ValuePath {
  root: Json;
  steps: Steps;
  tool?: string;
}

/** A message from the server. */
export interface Arrival extends RuleContext {
  frame: Frame & Stamp;
  body: JsonObject;
}

/** A message from the client. Its revision is the one that it claims, or else the one agreed. */
export type Sent = Arrival;

export interface Answer extends Arrival {
  request: Request;
}

export interface Call extends Arrival {
  method: string;
  params: JsonObject;
}

/** A group of rules with its own state. Its hooks see the traffic in log order. */
export interface Check {
  /** These two see everything that the client sends, before the conversation is updated. */
  clientFrame?(value: Json | Error, frame: Frame & Stamp): void;
  clientMessage?(message: Message, sent: Sent): void;
  clientRequest?(request: Request): void;
  clientNotification?(method: string, params: JsonObject, frame: Frame & Stamp): void;
  /** Any message from the server. One of the next three follows, unless it is a response to nothing. */
  message?(arrival: Arrival): void;
  answer?(answer: Answer): void;
  notification?(notification: Call): void;
  serverRequest?(request: Call): void;
  /** The headers, the end and the non-message events of an HTTP response. */
  http?(entry: HttpEntry, exchange: Exchange): void;
  /** Checks what was still waiting for traffic that never came. */
  finish?(): void;
}

export type HttpEntry = Extract<TrafficEntry, { kind: "http-response" | "http-end" | "sse" }>;

export function namedRevisionIn({ _meta }: JsonObject): Json | undefined {
  return isObject(_meta) ? _meta[META.protocolVersion] : undefined;
}

export function headerIn(headers: HeaderList, name: string): string | undefined {
  return headers.find(([each]) => each.length === name.length && each.toLowerCase() === name)?.[1];
}

export function mediaTypeOf({ headers }: Exchange): string | undefined {
  return headerIn(headers, "content-type")?.split(";")[0]?.trim().toLowerCase();
}
