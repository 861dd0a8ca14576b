import type { ReactNode } from "react";

export function SignInBanner(): ReactNode {
  return null;
}
