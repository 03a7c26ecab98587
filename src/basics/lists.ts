/** What is not known counts as nothing. */
export function sum(numbers: (number | null | undefined)[]): number {
  return numbers.reduce<number>((total, number) => total + (number ?? 0), 0);
}

/** The last item with each key, in the place of the first. */
export function distinctBy<Item>(items: Item[], keyOf: (item: Item) => string = JSON.stringify): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
