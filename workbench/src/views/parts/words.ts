export const plural = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text: string) => text.slice(0, 1).toUpperCase() + text.slice(1);

/** Rounding never makes a chance look impossible or certain. */
export function percent(chance: number, digits = 1): string {
  const least = 10 ** -digits;
  if (chance > 0 && chance * 100 < least) return `<${least.toFixed(digits)}%`;
  if (chance < 1 && chance * 100 > 100 - least) return `>${(100 - least).toFixed(digits)}%`;
  return `${(chance * 100).toFixed(digits)}%`;
}

export function grouped<T>(items: T[], key: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(key(item), [...(groups.get(key(item)) ?? []), item]);
  return [...groups];
}
