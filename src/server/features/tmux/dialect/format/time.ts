const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const SHORTHANDS: Record<string, string> = {
  c: '%a %b %e %T %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  R: '%H:%M',
  T: '%H:%M:%S',
  h: '%b',
};

/** As strftime in the C locale. A letter that it does not know stays as it is. */
export function formatTime(format: string, date: Date): string {
  const two = (value: number, fill = '0'): string => String(value).padStart(2, fill);
  const day = DAYS[date.getDay()] as string;
  const month = MONTHS[date.getMonth()] as string;
  const hour = date.getHours();
  const fields: Record<string, string | number> = {
    '%': '%',
    A: day,
    a: day.slice(0, 3),
    B: month,
    b: month.slice(0, 3),
    d: two(date.getDate()),
    e: two(date.getDate(), ' '),
    H: two(hour),
    I: two(hour % 12 || 12),
    k: two(hour, ' '),
    l: two(hour % 12 || 12, ' '),
    M: two(date.getMinutes()),
    m: two(date.getMonth() + 1),
    p: hour < 12 ? 'AM' : 'PM',
    S: two(date.getSeconds()),
    s: Math.floor(date.getTime() / 1000),
    Y: date.getFullYear(),
    y: two(date.getFullYear() % 100),
  };
  return format.replace(/%(.)/g, (whole, letter: string) => {
    const shorthand = SHORTHANDS[letter];
    return shorthand ? formatTime(shorthand, date) : String(fields[letter] ?? whole);
  });
}
