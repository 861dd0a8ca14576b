import "./controls.css";
import { Check, Copy, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { useText } from "../text/index.js";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "quiet";
  icon?: LucideIcon;
}

export function Button({ look = "plain", icon: Icon, className = "", children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${look} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button look="quiet" className="icon" aria-label={label} title={label} {...rest} />;
}

interface CopyProps {
  /** Called only on a click, so that large text costs nothing until then. With no text, nothing is copied. */
  text(): string | Promise<string | undefined>;
  /** Shown beside the icon. */
  label?: string;
}

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, label }: CopyProps): ReactNode {
  const { common } = useText();
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = async (): Promise<void> => {
    const given = await text();
    setCopied(given !== undefined && (await toClipboard(given)));
  };
  const shared = { icon: isCopied ? Check : Copy, onClick: () => void copy() };
  if (label === undefined) return <IconButton label={isCopied ? common.copied : common.copy} {...shared} />;
  return (
    <Button look="quiet" {...shared}>
      {label}
    </Button>
  );
}

async function toClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The Clipboard API needs loopback or HTTPS, so other pages use the older way.
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return isCopied;
  }
}
