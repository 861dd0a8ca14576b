const TITLES = {
  not_found: "Artifact not found",
  id_invalid: "Invalid artifact id",
  invalid: "Unreadable artifact",
  type_unknown: "Unknown artifact type",
  selection_missing: "No artifact is selected",
  section_invalid: "Invalid section",
  conflict: "The artifact was edited meanwhile",
  busy: "The artifact is being written",
  read_failed: "The artifact could not be read",
  write_failed: "The artifact could not be written",
  list_failed: "The artifacts could not be listed",
  dir_invalid: "Invalid artifact folder",
  store_unavailable: "The artifact folder is unavailable",
};

export type ArtifactFault = keyof typeof TITLES;

/** The message says what is wrong and what to try. It holds no path: that stays in `cause`, for the debug log. */
export class ArtifactError extends Error {
  readonly title: string;

  constructor(
    readonly fault: ArtifactFault,
    message: string,
    cause?: unknown,
  ) {
    super(message, { cause });
    this.title = TITLES[fault];
  }
}

/** Runs `work`, and turns file system errors into an ArtifactError. */
export function failingAs<T>(fault: ArtifactFault, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof ArtifactError) throw error;
    const help = "Check the folder's permissions and free space. WORKBENCH_LOG_LEVEL=debug logs the cause.";
    throw new ArtifactError(fault, help, error);
  }
}
