import "./layout.css";
import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { useText } from "../text/index.js";
import { IconButton } from "./Button.js";

interface ModalProps {
  label: string;
  className?: string;
  /** A click outside closes it too. For dialogs in which nothing can be lost. */
  isLight?: boolean;
  /** By Escape or the close button. It stays open for as long as it is rendered. */
  onClose(): void;
  children: ReactNode;
}

/** A bare modal. The focus goes to what is marked `data-autofocus`, and comes back afterwards. */
export function Modal({ label, className = "", isLight, onClose, children }: ModalProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      className={`dialog ${className}`}
      aria-label={label}
      closedby={isLight ? "any" : undefined}
      onCancel={(event) => {
        event.preventDefault();
        onClose();
      }}
    >
      {children}
    </dialog>
  );
}

interface DialogProps extends Omit<ModalProps, "label" | "className" | "isLight"> {
  title: string;
  isWide?: boolean;
  /** The buttons along the bottom. */
  actions?: ReactNode;
}

export function Dialog({ title, isWide, actions, onClose, children }: DialogProps): ReactNode {
  const { common } = useText();
  return (
    <Modal label={title} className={isWide ? "wide" : ""} onClose={onClose}>
      <div className="toolbar">
        <h2 className="grow ellipsis">{title}</h2>
        <IconButton icon={X} label={common.close} onClick={onClose} />
      </div>
      <div className="scroll padded stack">{children}</div>
      {actions && <div className="row wrap dialog-actions">{actions}</div>}
    </Modal>
  );
}
