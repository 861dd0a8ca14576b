import { Check, CircleDashed, Info, type LucideIcon, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "../../kit/marks.js";
import { useText } from "../../text/index.js";
import type { Outcome } from "./entries.js";

const LOOKS: Record<Outcome, [LucideIcon, Tone]> = {
  failed: [X, "error"],
  warning: [TriangleAlert, "warning"],
  note: [Info, "note"],
  passed: [Check, "good"],
  skipped: [CircleDashed, "neutral"],
};

export function OutcomeMark({ outcome }: { outcome: Outcome }): ReactNode {
  const [Icon, tone] = LOOKS[outcome];
  return <Icon className="toned" data-tone={tone} role="img" aria-label={useText().checks.outcomes[outcome]} />;
}
