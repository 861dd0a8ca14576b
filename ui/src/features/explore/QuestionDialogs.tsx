import type { ReactNode } from "react";

export function QuestionDialogs(): ReactNode {
  return null;
}
