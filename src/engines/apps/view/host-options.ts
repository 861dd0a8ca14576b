import type { JsonObject } from "../../../base/json/value.js";
import type { Permission, ViewCsp } from "../../../wire/protocol/apps.js";
import type { DisplayMode } from "./log.js";

/** What may change while a view is shown. */
export interface HostSettings {
  theme: "light" | "dark";
  platform: "web" | "mobile";
  locale?: string;
  displayMode: DisplayMode;
}

/** How the browser's host shows one view. */
export interface HostOptions extends Partial<Omit<HostSettings, "displayMode">> {
  sandboxUrl: string;
  html: string;
  csp: ViewCsp;
  tool: JsonObject;
  /** All of the server's. The view may call those that are visible to apps. */
  tools: JsonObject[];
  /** Those that are granted. By default none is. */
  permissions?: Permission[];
  /** Those that the host offers. By default all. */
  displayModes?: DisplayMode[];
  /** Answer every request for a display mode with the current one. */
  refusesModes?: boolean;
  /** Pass no style variables. */
  withoutStyles?: boolean;
  /** No timer of the view fires between the handshake and the result. Send the result without waiting. */
  isInstant?: boolean;
}

/** How the headless page sends a view's request to the server. */
export type Forward = (
  method: "tools/call" | "resources/read",
  params: JsonObject,
) => Promise<{ result: JsonObject } | { error: { code: number; message: string } }>;
