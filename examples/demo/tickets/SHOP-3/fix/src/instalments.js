export function instalments(totalCents, count) {
  const share = Math.floor(totalCents / count);
  const spare = totalCents % count;
  return Array.from({ length: count }, (_, index) => (index < spare ? share + 1 : share));
}
