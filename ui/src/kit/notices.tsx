import "./notices.css";
import { CircleCheck, CircleX, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./marks.js";

export const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  note: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  error: CircleX,
};

interface NoticeProps {
  tone: Tone;
  /** Spans its pane, along the top. */
  isBanner?: boolean;
  role?: "alert" | "status";
  children: ReactNode;
}

/** A message that stays until its cause is gone. The app has no toasts. */
export function Notice({ tone, isBanner, role, children }: NoticeProps): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={isBanner ? "notice banner" : "notice"} data-tone={tone} role={role}>
      <Icon />
      <div className="stack">{children}</div>
    </div>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  help?: ReactNode;
  children?: ReactNode;
}

/** Fills a pane that has nothing to show, and says what to do about it. */
export function Empty({ icon: Icon, title, help, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      {Icon && <Icon />}
      <strong>{title}</strong>
      {help && <p>{help}</p>}
      {children && <div className="row">{children}</div>}
    </div>
  );
}
