import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { kindOf } from "../../../base/files/paths.js";
import { usageProblem } from "../../../base/report/problem.js";

const ON_PATH = "google-chrome google-chrome-stable chromium chromium-browser microsoft-edge microsoft-edge-stable";

function usualPlaces(): string[] {
  const { PATH = "", LOCALAPPDATA, PROGRAMFILES, "PROGRAMFILES(X86)": programFiles32 } = process.env;
  const within = (folders: (string | undefined)[], files: string[]): string[] =>
    files.flatMap((file) => folders.flatMap((folder) => (folder ? join(folder, file) : [])));
  if (process.platform === "win32") {
    const files = [
      "Google/Chrome/Application/chrome",
      "Microsoft/Edge/Application/msedge",
      "Chromium/Application/chrome",
    ];
    return within(
      [LOCALAPPDATA, PROGRAMFILES, programFiles32],
      files.map((file) => `${file}.exe`),
    );
  }
  const apps = ["Google Chrome", "Microsoft Edge", "Chromium"].map((name) => `${name}.app/Contents/MacOS/${name}`);
  const installed =
    process.platform === "darwin" ? within(["/Applications", join(homedir(), "Applications")], apps) : [];
  return [...installed, ...within(PATH.split(delimiter), ON_PATH.split(" "))];
}

/** The user's own Chrome, Edge or Chromium. */
export function findBrowser(): string | undefined {
  const named = process.env.CHROME_PATH;
  return (named ? [named] : usualPlaces()).find((file) => kindOf(file) === "file");
}

export function requireBrowser(): string {
  const [found, named] = [findBrowser(), process.env.CHROME_PATH];
  if (found) return found;
  throw usageProblem(
    named
      ? `CHROME_PATH names ${named}, which is not a file.`
      : "A view needs a browser, and no Chrome, Edge or Chromium was found.",
    "Install one, or set CHROME_PATH to its program. MCP Workbench downloads none.",
  );
}
