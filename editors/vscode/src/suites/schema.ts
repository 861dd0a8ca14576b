import { type Disposable, extensions, Uri } from "vscode";
import { readSchema } from "../cli/answers.js";
import { folderFor, requireCommand, validate } from "../cli/cli.js";
import { isSuiteText } from "./recognise.js";
import { documentOf } from "./suites.js";

const SCHEME = "mcp-workbench";

interface YamlExtension {
  registerContributor(
    scheme: string,
    schemaOf: (resource: string) => string | undefined,
    contentOf: (schema: string) => Promise<string>,
  ): boolean;
}

/** Gives suites their JSON Schema in Red Hat's YAML extension, now or when that is installed. */
export function offerSchema(): Disposable {
  // It ignores a second registration.
  const register = async (): Promise<void> => {
    const yaml = await extensions.getExtension<YamlExtension>("redhat.vscode-yaml")?.activate();
    yaml?.registerContributor(SCHEME, schemaOf, contentOf);
  };
  void register();
  return extensions.onDidChange(register);
}

/** One for each workspace folder, whose plugins may add kinds of assertion. */
function schemaOf(resource: string): string | undefined {
  const uri = Uri.parse(resource);
  if (!isSuiteText(documentOf(uri)?.getText() ?? "")) return undefined;
  try {
    requireCommand(uri);
  } catch {
    return undefined;
  }
  return Uri.joinPath(Uri.file(folderFor(uri)), "suite.schema.json")
    .with({ scheme: SCHEME })
    .toString();
}

function contentOf(schema: string): Promise<string> {
  return validate("--schema", readSchema, Uri.parse(schema).with({ scheme: "file" }));
}
