import "./controls.css";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { useText } from "../text/index.js";

/** A finding's level is a tone too. */
export type Tone = "neutral" | "good" | "error" | "warning" | "note";

interface BadgeProps {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", title, children }: BadgeProps): ReactNode {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  );
}

export function Dot({ tone, label }: { tone: Tone; label: string }): ReactNode {
  return <span className="dot" data-tone={tone} role="img" aria-label={label} title={label} />;
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" role="img" aria-label={useText().common.loading} />;
}
