import type { ViewState } from "../../../../src/engines/apps/view/log.js";

const VISIBLE = { opacityProperty: true, visibilityProperty: true };
const DRAWN = /^(?:img|svg|canvas|video|audio|iframe|input|button|select|textarea|progress|meter|hr)$/;
const MOST_ELEMENTS = 5000;
const LEAST_CONTRAST = 1.3;
const TRIAL_PIXELS = 100;

export function measure(frame: HTMLIFrameElement, page: Document): ViewState {
  const shown = shownElements(page);
  const texts = shown.filter(hasOwnText);
  const styleOf = (element?: Element | null): string =>
    element ? `${getComputedStyle(element).color} ${getComputedStyle(element).backgroundColor}` : "";
  const contentHeight = contentHeightOf(page);
  frame.style.height = `${innerHeight + TRIAL_PIXELS}px`;
  const followsFrame = contentHeightOf(page) - contentHeight > TRIAL_PIXELS / 4;
  frame.style.height = "100%";
  return {
    text: visibleText(page, shown),
    isPainted: shown.some(isDrawn),
    markup: hashOf(shown.map((each) => [each.localName, each.className, "value" in each && each.value]).join()),
    colors: [page.documentElement, page.body, texts[0]].map(styleOf).join(),
    illegible: texts.filter(isIllegible).map((element) => element.textContent?.trim() ?? ""),
    frameHeight: innerHeight,
    contentHeight,
    followsFrame,
  };
}

export function isPainted(page: Document): boolean {
  return shownElements(page).some(isDrawn);
}

function shownElements(page: Document): Element[] {
  const below = (root: ParentNode): Element[] =>
    [...root.querySelectorAll("*")].flatMap((each) => [each, ...(each.shadowRoot ? below(each.shadowRoot) : [])]);
  return (page.body ? [page.body, ...below(page.body)] : []).slice(0, MOST_ELEMENTS).filter((element) => {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility(VISIBLE);
  });
}

/** innerText leaves out shadow trees. */
function visibleText(page: Document, shown: Element[]): string {
  const roots = shown.filter(
    (element) => element === page.body || element.parentNode?.nodeType === Node.DOCUMENT_FRAGMENT_NODE,
  );
  const tops = page.body?.checkVisibility(VISIBLE) ? new Set([page.body, ...roots]) : [];
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is rendered is wanted
  const texts = [...tops].map((element) => (element as HTMLElement).innerText ?? "");
  return texts.join("\n").trim();
}

function hasOwnText({ childNodes }: Element): boolean {
  return [...childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.textContent?.trim());
}

function isDrawn(element: Element): boolean {
  if (hasOwnText(element) || DRAWN.test(element.localName)) return true;
  const { backgroundImage, backgroundColor, borderTopWidth } = getComputedStyle(element);
  // A page's own background, or that of an empty wrapper of its width, is still a blank frame.
  const isWrapper = element.localName === "body" || element.getBoundingClientRect().width >= innerWidth - 32;
  return backgroundImage !== "none" || (!isWrapper && (rgbaOf(backgroundColor)[3] > 0 || borderTopWidth !== "0px"));
}

/** Measured as the SDK does it. */
function contentHeightOf({ documentElement: root }: Document): number {
  const { height } = root.style;
  root.style.height = "max-content";
  const needed = Math.ceil(root.getBoundingClientRect().height);
  root.style.height = height;
  return needed;
}

function isIllegible(element: Element): boolean {
  let background: Rgba = [255, 255, 255, 255];
  for (let each: Element | null = element; each; each = each.parentElement) {
    const { backgroundImage, backgroundColor } = getComputedStyle(each);
    if (backgroundImage !== "none") return false;
    if (rgbaOf(backgroundColor)[3] < 128) continue;
    background = rgbaOf(backgroundColor);
    break;
  }
  const [a, b] = [luminanceOf(rgbaOf(getComputedStyle(element).color)), luminanceOf(background)];
  return (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05) < LEAST_CONTRAST;
}

type Rgba = [number, number, number, number];
const parsed = new Map<string, Rgba>();

/** A canvas understands every notation for a colour. */
function rgbaOf(color: string): Rgba {
  const known = parsed.get(color);
  if (known) return known;
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (canvas) canvas.fillStyle = color;
  canvas?.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas?.getImageData(0, 0, 1, 1).data ?? [];
  parsed.set(color, [red, green, blue, alpha]);
  return [red, green, blue, alpha];
}

function luminanceOf([red, green, blue]: Rgba): number {
  return 0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2;
}

function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}
