import { expect, test } from 'vitest';
import { readSources } from '../../../src/syntax/read.ts';

// The same function in each language. It logs, tests a bound, calls something, and returns a number.
const SOURCES = {
  'fee.js':
    "function fee(amount) {\n  console.log('fee of', amount + 1);\n  if (amount < 10) audit(amount);\n  return amount;\n}\n",
  'fee.ts':
    "function fee(amount: number): number {\n  logger.info('fee of', amount + 1);\n  if (amount < 10) audit(amount);\n  return amount;\n}\n",
  'fee.py':
    "def fee(amount):\n    logging.info('fee of %s', amount + 1)\n    if amount < 10:\n        audit(amount)\n    return amount\n",
  'fee.go':
    'package shop\nfunc fee(amount int) int {\n\tlog.Println("fee of", amount+1)\n\tif amount < 10 {\n\t\taudit(amount)\n\t}\n\treturn amount\n}\n',
  'Fee.java':
    'class Fee {\n  int fee(int amount) {\n    log.info("fee of {}", amount + 1);\n    if (amount < 10) audit(amount);\n    return amount;\n  }\n}\n',
  'fee.rs':
    'fn fee(amount: i32) -> i32 {\n    log::info!("fee of {}", amount + 1);\n    if amount < 10 {\n        audit(amount);\n    }\n    amount\n}\n',
  'Fee.cs':
    'class Fee {\n  int Of(int amount) {\n    _logger.LogInformation("fee of {0}", amount + 1);\n    if (amount < 10) audit(amount);\n    return amount;\n  }\n}\n',
  'fee.rb':
    'def fee(amount)\n  Rails.logger.info("fee of", amount + 1)\n  if amount < 10\n    audit(amount)\n  end\n  amount\nend\n',
  'fee.php':
    '<?php\nfunction fee(int $amount): int {\n  $this->logger->info("fee of", $amount + 1);\n  if ($amount < 10) audit($amount);\n  return $amount;\n}\n',
};

const everyLine = (text) => text.split('\n').map((_, index) => index + 1);
const mutationsOf = async (path, text, mutate = everyLine(text)) =>
  (await readSources([{ path, text, mutate }]))[0].mutations;

test.for(Object.entries(SOURCES))(
  '%s gets each kind of fault, none in its logging, and each still parses',
  async ([path, text]) => {
    const mutations = await mutationsOf(path, text);

    expect(mutations.map(({ description }) => description.replaceAll(/[$;]/g, '')).toSorted()).toEqual([
      'changed `10` to `11`',
      'changed `<` to `<=` in `amount < 10`',
      'dropped `audit(amount)`',
      'negated the condition `amount < 10`',
      'returned another value than `amount`',
    ]);
    const mutants = mutations.map(({ start, end, text: fault }) => ({
      path,
      text: text.slice(0, start) + fault + text.slice(end),
    }));
    expect((await readSources(mutants)).filter(({ outline }) => outline.hasErrors)).toEqual([]);
  },
);

test('only changed lines get faults, also in a file that Windows saved with accents in it', async () => {
  const text = `\uFEFF// Für Gebühren 💶\n${SOURCES['fee.js']}`.replaceAll('\n', '\r\n');

  const mutations = await mutationsOf('fee.js', text, [5]);

  expect(mutations.map(({ line, start, end }) => [line, text.slice(start, end)])).toEqual([[5, 'amount']]);
});

test.for([
  ['fee.py', 'def fee(amount):\n    raise ValueError("At most " + str(amount + 1))\n'],
  ['fee.js', "function fee(amount) {\n  throw new RangeError('At most ' + (amount + 1));\n}\n"],
])("in %s, an error's message is left alone", async ([path, text]) => {
  expect((await mutationsOf(path, text)).map(({ kind }) => kind)).toEqual(['statement']);
});

test("Rust's inline tests get no faults", async () => {
  const tests =
    '#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        let sum = 1 + 2;\n    }\n}\n';
  expect(await mutationsOf('fee.rs', tests)).toEqual([]);
});
