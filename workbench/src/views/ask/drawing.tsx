/** A plot, drawn as wide as its place. */

import { type PlotOptions, plot } from "@observablehq/plot";
import { useEffect, useRef, useState } from "preact/hooks";

export const COLOURS = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => `var(--series-${number})`);
const LETTER = 7;

type Props = { label: string; options: (width: number) => PlotOptions };

export function Drawing({ label, options }: Props) {
  const place = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const watcher = new ResizeObserver(([seen]) => setWidth(seen?.contentRect.width ?? 0));
    watcher.observe(place.current as Element);
    return () => watcher.disconnect();
  }, []);
  useEffect(() => {
    if (!width) return;
    const drawn = plot({
      width,
      style: { fontSize: "13px", overflow: "visible" },
      ...options(width),
    });
    // The table beside it tells a screen reader all of this.
    drawn.setAttribute("aria-hidden", "true");
    place.current?.replaceChildren(drawn);
  }, [width, options]);
  return <div class="drawing" role="img" aria-label={label} ref={place} />;
}

/** The room for labels at the left of a plot, and a way to cut one down to it. */
export function labelRoom(labels: string[], width: number) {
  const most = Math.floor((width * 0.45) / LETTER);
  const letters = Math.min(most, Math.max(...labels.map((each) => each.length)));
  const cut = (text: string) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
  return { marginLeft: letters * LETTER + 18, cut };
}
