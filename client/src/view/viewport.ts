// Which part of the picture a frame shows.
import { pointer, select, type Selection } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Box } from "./layout";

const MARGIN = 10;
const [FARTHEST, NEAREST] = [0.005, 2.5];
/** Below this scale a card's text cannot be read. */
const READABLE = 0.85;

interface ViewportEvents {
  readonly onChange: (view: Box, scale: number) => void;
  readonly onResize: () => unknown;
}

export class Viewport {
  private readonly zoom = zoom<HTMLElement, unknown>().scaleExtent([FARTHEST, NEAREST]);
  /** Kept, since asking the frame on every step of a drag would lay the page out each time. */
  private size = { width: 0, height: 0 };
  private readonly selection: Selection<HTMLElement, unknown, null, undefined>;

  constructor(
    private readonly frame: HTMLElement,
    private readonly events: ViewportEvents,
  ) {
    this.zoom.on("zoom", () => this.refresh());
    new ResizeObserver(([entry]) => {
      this.refresh(entry?.contentRect);
      events.onResize();
    }).observe(frame);
    this.selection = select(frame).call(this.zoom.clickDistance(4)).on("dblclick.zoom", null);
  }

  refresh({ width, height } = this.size): void {
    const { x, y, k } = zoomTransform(this.frame);
    this.size = { width, height };
    this.events.onChange({ x: -x / k, y: -y / k, width: width / k, height: height / k }, k);
  }

  pointOf(event: MouseEvent): Pick<Box, "x" | "y"> {
    const [x, y] = zoomTransform(this.frame).invert(pointer(event, this.frame));
    return { x, y };
  }

  zoomBy(factor: number): void {
    this.zoom.scaleBy(this.selection, factor);
  }

  /** In pixels of the screen. */
  panBy(x: number, y: number): void {
    const { k } = zoomTransform(this.frame);
    this.zoom.translateBy(this.selection, x / k, y / k);
  }

  canRead(box: Box): boolean {
    return this.scaleToFit(box) >= READABLE;
  }

  /** The whole if it can be read at that size, else the part that matters. */
  start(whole: Box, part = whole): void {
    if (this.canRead(whole)) this.centre(whole, this.scaleToFit(whole));
    else this.centre(part, READABLE);
  }

  /** Zooms to a box, unless it can be read where it is. */
  reveal(box: Box): void {
    const now = zoomTransform(this.frame);
    const [left, top] = now.apply([box.x, box.y]);
    const [right, bottom] = now.apply([box.x + box.width, box.y + box.height]);
    const isOutside = left < 0 || top < 0 || right > this.frame.clientWidth || bottom > this.frame.clientHeight;
    if (isOutside || now.k < READABLE) this.centre(box, Math.max(1, now.k));
  }

  private scaleToFit({ width, height }: Box): number {
    const { clientWidth, clientHeight } = this.frame;
    return Math.max(FARTHEST, Math.min(1, (clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height));
  }

  private centre({ x, y, width, height }: Box, scale: number): void {
    const { clientWidth, clientHeight } = this.frame;
    const centred = zoomIdentity
      .translate(clientWidth / 2, clientHeight / 2)
      .scale(scale)
      .translate(-x - width / 2, -y - height / 2);
    this.zoom.transform(this.selection, centred);
  }
}
