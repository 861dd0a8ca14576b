import { isLoopbackName } from "../../../wire/target/remote-settings.js";
import { isHttpTarget } from "../../../wire/target/target.js";
import { breach, skip } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Probes } from "../probe.js";
import { requireServed } from "../traffic/browse.js";
import { askDirectly } from "./http.js";

export const SSE: Probes = {
  /** A page needs both endpoints, so a refusal at either keeps it out. */
  async "sse/origin-validated"(server) {
    await requireServed(server);
    const headers = { Origin: `https://${INVENTED.host}` };
    const what = "A request from a foreign website's origin";
    const post = await server.ask(server.ordinaryMethod, undefined, { what, headers, isFaulty: true });
    if (post.isRefusal) return;
    // A server may have room for one stream only, and give ours up for the next.
    await server.hangUp();
    const stream = await askDirectly(server, {
      what,
      method: "GET",
      headers: { ...headers, Accept: "text/event-stream" },
    });
    if (stream.status === undefined && stream.problem) throw stream.problem;
    if (stream.isRefusal) return;
    const { target } = server.finder;
    if (!isHttpTarget(target) || !isLoopbackName(new URL(target.url).hostname)) {
      skip("The server accepts a foreign origin, which is allowed if it is not on loopback.");
    }
    breach("A foreign website's origin can both open the event stream and post a request.", stream, post);
  },
};
