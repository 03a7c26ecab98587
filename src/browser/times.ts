const TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});

export function showLocalTimes(page: Document): void {
  for (const time of page.querySelectorAll('time')) time.textContent = TIME.format(new Date(time.dateTime));
}
