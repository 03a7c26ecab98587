export function basketLabel(count) {
  if (count === 0) return 'Empty';
  return count === 1 ? '1 item' : `${Math.min(count, 99)}+ items`;
}
