import { en } from "./locales/en/index.js";

export const LANGUAGES = ["en", "ko"] as const;

/** English defines the keys. A catalogue that lacks one does not type-check, and so does not build. */
export type Messages = typeof en;

/** Any language that we lack gives English. */
export async function loadMessages(language: string | undefined): Promise<Messages> {
  return language === "ko" ? (await import("./locales/ko/index.js")).ko : en;
}
