import type { JsonObject } from "../../../base/json/value.js";
import type { ViewCsp } from "../../../wire/protocol/apps.js";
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
  /** Those that the host offers. By default all. */
  displayModes?: DisplayMode[];
  /** Answer every request for a display mode with the current one. */
  refusesModes?: boolean;
  /** Pass no style variables. */
  withoutStyles?: boolean;
  /** No timer of the view fires between the handshake and the result. Send the result without waiting. */
  isInstant?: boolean;
}

/** What a view may ask of its server, besides calling a tool. */
export const READS = ["resources/read", "resources/list", "resources/templates/list"] as const;

export type Answer = { result: JsonObject } | { error: { code: number; message: string } };

/** Sends a view's request to its server. */
export type Forward = (method: "tools/call" | (typeof READS)[number], params: JsonObject) => Promise<Answer>;

export const DECLINED: Answer = { error: { code: -32000, message: "The user did not allow this request." } };
