import { escapeMarkup } from "../common/printable.js";

/** HTML that is safe as it is. Everything else is escaped on its way into a page. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A line break in the template, with its indentation, only lays out the source and is dropped. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(template.map((part, index) => part.replace(/\n\s*/g, "") + sourceOf(values[index])).join(""));
}

function sourceOf(content: Content): string {
  if (content === undefined || content === false) return "";
  if (content instanceof Markup) return content.source;
  return typeof content === "object" ? content.map(sourceOf).join("") : escapeMarkup(String(content));
}
