import { useEffect, useRef, useState } from "react";
import { call } from "../../api/client.js";
import { download } from "../../kit/download.js";
import { go } from "../../state/route.js";
import type { ServerView } from "../../state/servers.js";

const PART_BYTES = 512 * 1024;

export async function exportTrace({ id, name }: ServerView): Promise<void> {
  // As blobs, the browser may keep a long trace on disk.
  const parts: Blob[] = [];
  await call("traffic.export", { serverId: id }, { onEvent: (part) => parts.push(new Blob([part])) });
  download(`${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}.trace.ndjson`, parts);
}

/** Sends a file of the browser's to be read, and shows it as soon as it has proved to be a trace. */
export async function uploadTrace(file: File): Promise<void> {
  const trace = await call("traces.beginUpload", { name: file.name });
  for (let start = 0, wantsMore = true; wantsMore; start += PART_BYTES) {
    const end = start + PART_BYTES;
    const base64 = await base64Of(file.slice(start, end));
    wantsMore = await call("traces.continueUpload", { trace, base64, isLast: end >= file.size });
    if (start === 0) go({ view: "protocol", item: trace });
  }
}

function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Takes a file that is dropped anywhere on the page. Returns whether one is being held over it. */
export function useDroppedFile(onFile: (file: File) => void): boolean {
  const [isHeld, setHeld] = useState(false);
  const latest = useRef(onFile);
  latest.current = onFile;
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHeld(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      const [file] = event.type === "drop" ? event.dataTransfer.files : [];
      if (file) latest.current(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, []);
  return isHeld;
}
