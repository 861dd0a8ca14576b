import { objectAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { Problem, type ProblemCode } from "../../base/report/problem.js";
import { LISTS } from "../../wire/protocol/methods.js";
import { RULES } from "../../wire/protocol/rules/index.js";
import { unexpected } from "./expect.js";
import type { Opened } from "./link/opening.js";
import { randomRefusal } from "./probes/replicas.js";
import { FEATURES, type ServerUnderTest } from "./server-under-test.js";

/** Reports faults in the opening, and continues despite them if the server serves anything at all. */
export async function begin(server: ServerUnderTest, opened: Opened): Promise<void> {
  const { answer, client, isUnterminated } = opened;
  const stop = (code: ProblemCode, message: string, help?: string): void => {
    server.obstacle = new Problem({ code, message, help, evidence: answer.evidence });
  };
  if (answer.wantsCredentials) {
    const help = advice`Pass them with {header "Authorization: Bearer …"}${advice`, or check only authorization with {only auth}`}.`;
    return stop("auth", "The server wants valid credentials, so only its authorization could be checked.", help);
  }
  if (isUnterminated) {
    const message = client.peer.ended?.message ?? "A message has no newline after it.";
    server.report("stdio/one-line-per-message", {
      message,
      evidence: answer.evidence.filter(({ label }) => label !== "arrived"),
    });
    return stop("bad-response", "The server's messages cannot be told apart.");
  }
  if (!server.isStateless && (answer.error || !answer.response)) {
    server.report("lifecycle/initialize-result", unexpected(answer, "a result"));
  }
  await server.adopt(opened);
  if (await randomRefusal(server)) {
    const message = "Nothing else can be judged while the server refuses a live session at random.";
    server.obstacle = new Problem({ code: "session-expired", message, help: RULES["http/session-affinity"].help });
    return;
  }
  if (!objectAt(answer.result, "capabilities")) {
    for (const feature of FEATURES) {
      if (client.peer.ended || (!answer.response && !client.peer.hasSpoken)) break;
      if ((await client.request(LISTS[feature].method)).result) server.capabilities[feature] = {};
    }
    if (!answer.result && Object.keys(server.capabilities).length === 0) {
      return stop("handshake", `The server serves nothing after ${answer.what} ${answer.outcome}.`);
    }
  }
  const alive = await server.stillAnswers();
  if (alive === true) return;
  server.report("jsonrpc/request-answered", unexpected(alive, "a response"));
  stop("closed", `The server answers nothing after ${answer.what}.`);
}
