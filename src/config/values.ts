import * as z from 'zod';

// Every value can come from `${NAME}`, so numbers and booleans also arrive as text.

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)$/i;
const DURATION_HELP = 'must be a number above zero with a unit, such as 200ms, 5s, 30m, 2h or 7d';

/** Parses to milliseconds. */
export const Duration = z
  .string({ error: DURATION_HELP })
  .trim()
  .regex(DURATION, DURATION_HELP)
  .transform((text) => {
    const [, amount, unit = ''] = DURATION.exec(text) ?? [];
    return Math.round(Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0));
  })
  .refine((ms) => ms > 0, DURATION_HELP);

const Numeric = z.union([z.number(), z.string().trim().min(1).transform(Number)], {
  error: 'must be a number',
});

export const Count = Numeric.pipe(z.int('must be a whole number').min(1, 'must be 1 or more'));

export const CountOrZero = Numeric.pipe(z.int('must be a whole number').min(0, 'must be 0 or more'));

const PORT_HELP = 'must be a port number, from 0 to 65535';
export const Port = Numeric.pipe(z.int(PORT_HELP).min(0, PORT_HELP).max(65_535, PORT_HELP));

export const Amount = Numeric.pipe(z.number('must be a number').positive('must be above zero'));

export const Flag = z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' });

/** YAML reads `10001` as a number, though an id or a name was meant. */
export const Text = z
  .union([z.string(), z.number().transform(String)], {
    error: ({ input }) => (input === undefined ? 'is required' : 'must be text'),
  })
  .pipe(z.string().trim().min(1, 'must not be empty'));

/** One item may be written without brackets. */
export const TextList = z.union([z.array(Text), Text.transform((item) => [item])], {
  error: 'must be a list of text values',
});

export const ExactHttpUrl = Text.pipe(
  z.url({ protocol: /^https?$/, error: 'must be a URL that starts with https:// or http://' }),
);

/** Without its trailing slash. */
export const HttpUrl = ExactHttpUrl.transform((url) => url.replace(/\/+$/, ''));
