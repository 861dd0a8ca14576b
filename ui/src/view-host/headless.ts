// The script of the page that the headless check drives. The driver provides `forward`.
import type { JsonObject } from "../../../src/base/json/value.js";
import type { Forward, HostOptions } from "../../../src/engines/apps/view/host-options.js";
import { ViewHost } from "./host.js";

async function ask(method: Parameters<Forward>[0], params: JsonObject): Promise<JsonObject> {
  const answer = await (Reflect.get(window, "forward") as Forward)(method, params);
  if ("result" in answer) return answer.result;
  throw Object.assign(new Error(answer.error.message), answer.error);
}

function mount(options: HostOptions): ViewHost {
  const container = document.createElement("div");
  document.body.replaceChildren(container);
  document.body.style.margin = "0";
  document.documentElement.style.colorScheme = options.theme ?? "light";
  return new ViewHost(container, {
    ...options,
    callTool: (name, args) => ask("tools/call", { name, arguments: args }),
    readResource: (uri) => ask("resources/read", { uri }),
    onDisplayMode(mode) {
      container.style.height = mode === "inline" ? "" : "100vh";
    },
  });
}

Object.assign(window, { mount });
