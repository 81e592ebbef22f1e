/** The home row first. */
const LETTERS = [...'asdfjklghqweruiopzxcvnmtyb'];

/** None begins another, so each is chosen by its last key. The first are the shortest. */
export function labelsFor(count: number): string[] {
  const labels = [...LETTERS];
  while (labels.length < count) {
    const shortest = (labels[0] as string).length;
    const [stem] = labels.splice(
      labels.findLastIndex(({ length }) => length === shortest),
      1,
    );
    labels.push(...LETTERS.map((letter) => stem + letter));
  }
  return labels.slice(0, count);
}
