/** Whether a row of a view has the thumb of its scroll bar, when `height` of `total` rows show from `top` on. */
export function hasThumb(slot: number, top: number, height: number, total: number): boolean {
  if (total <= height) return false;
  const size = Math.max(1, Math.round(height ** 2 / total));
  const start = Math.round((top / (total - height)) * (height - size));
  return slot >= start && slot < start + size;
}
