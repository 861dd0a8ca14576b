import "./controls.css";
import { type ReactNode, useState } from "react";
import { truncate, visible } from "../../../src/base/text/escape.js";
import { useText } from "../text/index.js";

interface LongTextProps {
  text: string;
  /** How much is shown at first. */
  length?: number;
  /** Applied to the part that is shown. */
  format?(shown: string): string;
}

const GROWTH = 10;
const LARGEST_STEP = 500_000;

/** A server's text of any size: its start, with control characters spelled out, and a button for more. */
export function LongText({ text, length = 20_000, format = visible }: LongTextProps): ReactNode {
  const { common } = useText();
  const [shown, setShown] = useState(length);
  return (
    <>
      {format(truncate(text, shown))}
      {text.length > shown && (
        <>
          {" "}
          <button
            type="button"
            className="link-button"
            onClick={() => setShown(Math.min(shown * GROWTH, shown + LARGEST_STEP))}
          >
            {common.moreText(text.length - shown)}
          </button>
        </>
      )}
    </>
  );
}
