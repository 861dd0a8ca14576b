import type { ReactNode } from "react";

export function ConnectView(): ReactNode {
  return null;
}
