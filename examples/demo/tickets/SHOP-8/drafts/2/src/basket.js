export function basketLabel(count) {
  if (count === 0) return 'Empty';
  if (count > 99) return '99+ items';
  return count === 1 ? '1 item' : `${count} items`;
}
