import type { ConnectOptions } from "../../../services/client/connect.js";
import type { Target } from "../../../wire/target/target.js";
import type { QuestionKind } from "../explore/questions.js";

/** What the user asked to be connected to, and how. */
export interface Plan extends Pick<ConnectOptions, "protocolVersion" | "fixtures"> {
  target: Target;
  /** Its name in a config file. */
  name?: string;
  /** Client capabilities that are not to be declared. */
  withheld?: QuestionKind[];
  /** Remarks on the config file that it comes from. */
  warnings?: string[];
}
