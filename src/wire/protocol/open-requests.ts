import { stringifyJson } from "../../base/json/codec.js";
import type { Json } from "../../base/json/value.js";
import { RecentMap } from "../../base/util/recent-map.js";

/** An id or a token in a form that a Map can compare: the number 1 and the string "1" stay apart. */
export type IdKey = number | string;

export function keyOf(id: Json | undefined): IdKey {
  return typeof id === "number" ? id : stringifyJson(id ?? null);
}

export interface Asked {
  key: IdKey;
  isAnswered?: boolean;
}

/** The requests of one side that await an answer. All that reads traffic pairs answers with requests through it. */
export class OpenRequests<Request extends Asked> extends RecentMap<IdKey, Request> {
  /** Returns the open request that had the same id, if there was one. */
  add(request: Request): Request | undefined {
    const twin = this.get(request.key);
    this.set(request.key, request);
    return twin;
  }

  /**
   * The request that a response with this id answers. Clients without sessions may use one id at the same time, so
   * `own`, the request of the HTTP exchange that brought the response, comes first.
   */
  answeredBy(id: Json | undefined, own?: Request): Request | undefined {
    const key = keyOf(id);
    return own?.key === key && !own.isAnswered ? own : this.get(key);
  }

  answer(request: Request): void {
    request.isAnswered = true;
    this.close(request);
  }

  /** A later request with the same id stays open. */
  close(request: Request): void {
    if (this.get(request.key) === request) this.delete(request.key);
  }
}
