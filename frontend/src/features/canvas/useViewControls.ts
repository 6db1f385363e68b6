import { getViewportForBounds, useReactFlow, type Rect, type Viewport } from "@xyflow/react";
import { useEffect, type RefObject } from "react";
import type { Point } from "@/graph/document";
import { measureAbsolute } from "@/graph/geometry";
import { useLatest } from "@/ui/useLatest";
import type { Picture } from "./toFlow";

export const FIT = { maxZoom: 1, padding: "56px" } as const;
const LEGIBLE_ZOOM = 0.55;
const MARGIN = { left: 46, right: 100, top: 44, bottom: 46 };

/** How far to move a span so that it lies within bounds; its beginning wins if it is too long. */
function nudge(from: number, to: number, low: number, high: number): number {
  return Math.max(low - from, Math.min(0, high - to));
}

/** Bring a node into view, moving the canvas as little as will do. `request` is a new object for each time. */
export function useReveal(frame: RefObject<HTMLElement | null>, picture: Picture, request?: { id: string }) {
  const flow = useReactFlow();
  const reveal = useLatest((id: string) => {
    const box = measureAbsolute(picture.document, picture.types).get(id);
    if (!box || !frame.current) return;
    const { clientWidth: width, clientHeight: height } = frame.current;
    const view = flow.getViewport();
    const zoom = view.zoom < LEGIBLE_ZOOM ? 1 : view.zoom;
    const centred: Point = { x: (width - box.width) / 2 - box.x, y: (height - box.height) / 2 - box.y };
    const { x, y } = zoom === view.zoom ? view : centred;
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    const dx = nudge(left, left + box.width * zoom, MARGIN.left, width - MARGIN.right);
    const dy = nudge(top, top + box.height * zoom, MARGIN.top, height - MARGIN.bottom);
    if (dx || dy || zoom !== view.zoom)
      void flow.setViewport({ x: x + dx, y: y + dy, zoom }, { duration: 160, interpolate: "linear" });
  });

  useEffect(() => {
    if (!request) return;
    // In the first frame, the panels that opened with it take their room and `useKeepInView` moves the canvas.
    let waiting = requestAnimationFrame(() => (waiting = requestAnimationFrame(() => reveal(request.id))));
    return () => cancelAnimationFrame(waiting);
  }, [request, reveal]);
}

function showsAll(bounds: Rect, { x, y, zoom }: Viewport, { width, height }: DOMRectReadOnly, margin: number): boolean {
  const [left, top] = [bounds.x * zoom + x - margin, bounds.y * zoom + y - margin];
  return (
    left >= 0 &&
    top >= 0 &&
    left + bounds.width * zoom + 2 * margin <= width &&
    top + bounds.height * zoom + 2 * margin <= height
  );
}

/** When a panel opens, a graph that was wholly in view stays so if it can still be read. Else the middle is kept. */
export function useKeepInView(frame: RefObject<HTMLElement | null>) {
  const flow = useReactFlow();
  useEffect(() => {
    let last: DOMRectReadOnly | undefined;
    const observer = new ResizeObserver(([{ contentRect: now }]) => {
      if (last) {
        const view = flow.getViewport();
        const centred = {
          ...view,
          x: view.x + (now.width - last.width) / 2,
          y: view.y + (now.height - last.height) / 2,
        };
        const bounds = flow.getNodesBounds(flow.getNodes());
        const fitted = getViewportForBounds(bounds, now.width, now.height, 0.01, view.zoom, "48px");
        const isCut = showsAll(bounds, view, last, 0) && !showsAll(bounds, centred, now, 24);
        void flow.setViewport(isCut && fitted.zoom >= LEGIBLE_ZOOM ? fitted : centred);
      }
      last = now;
    });
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, [flow, frame]);
}
