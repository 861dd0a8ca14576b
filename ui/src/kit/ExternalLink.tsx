import type { ReactNode } from "react";

interface ExternalLinkProps {
  href: string;
  className?: string;
  onClick?(): void;
  children?: ReactNode;
}

/** The only way in which the app links outside itself. Anything but http and https stays plain text. */
export function ExternalLink({ href, children = href, ...rest }: ExternalLinkProps): ReactNode {
  if (!isWebUrl(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" {...rest}>
      {children}
    </a>
  );
}

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}
