// The script of the page that the headless check drives. The driver provides `forward`.
import type { Forward, HostOptions } from "../../../src/engines/apps/view/host-options.js";
import { ViewHost } from "./host.js";

function mount(options: HostOptions): ViewHost {
  const container = document.createElement("div");
  document.body.replaceChildren(container);
  document.body.style.margin = "0";
  document.documentElement.style.colorScheme = options.theme ?? "light";
  return new ViewHost(container, {
    ...options,
    forward: Reflect.get(window, "forward") as Forward,
    onDisplayMode(mode) {
      container.style.height = mode === "inline" ? "" : "100vh";
    },
  });
}

Object.assign(window, { mount });
