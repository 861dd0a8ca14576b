import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";

const markdownIn = (folder) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : []));
const PAGES = [...markdownIn("."), ...markdownIn("docs")];

const proseOf = (page) => readFileSync(join(ROOT, page), "utf8").replace(/^```[\s\S]*?^```/gm, "");
const linksOf = (page) =>
  [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, "code")
      .matchAll(/\]\((?!https?:)([^)\s]+)\)/g),
  ].map(([, link]) => link);
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("every link between the pages leads to a file and a heading that exist", () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter((link) => {
        const [path, anchor] = link.split("#");
        const file = path ? join(dirname(page), path) : page;
        return !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test.each(["README.md", "README.ko.md"])("%s links to every page", (readme) => {
  expect(markdownIn("docs").filter((page) => !linksOf(readme).some((link) => join(link) === page))).toEqual([]);
});

test("the Korean README has the same commands and links as the English one", () => {
  const commandsOf = (page) =>
    [...readFileSync(join(ROOT, page), "utf8").matchAll(/^```(?:sh|yaml)\n([\s\S]*?)^```/gm)].map(([, block]) =>
      block.replace(/ +# .*/g, ""),
    );
  const pagesOf = (page) => linksOf(page).filter((link) => !link.startsWith("README"));
  expect(commandsOf("README.ko.md")).toEqual(commandsOf("README.md"));
  expect(pagesOf("README.ko.md")).toEqual(pagesOf("README.md"));
});
