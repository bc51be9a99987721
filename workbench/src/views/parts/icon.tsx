import type { View } from "../../work/navigation";

const PATHS: Record<View, string> = {
  start: "M3 11 12 3l9 8M5.5 9.5V20h13V9.5M10 20v-6h4v6",
  build: "M4 7h9m4 0h3M4 17h3m4 0h9M13 4.5h4v5h-4zM7 14.5h4v5H7z",
  write: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  book: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1zv14",
  ask: "M3 20h18M6 20v-6m4 6V7m4 13V4m4 16v-9",
  play: "M12 2l9 5v10l-9 5-9-5V7zM12 7l5 9H7zM12 2v5M3 17l4-1m14 1-4-1",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
};

export function Icon({ name }: { name: View }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
