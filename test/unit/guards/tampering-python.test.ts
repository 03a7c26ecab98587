import { expect, test } from 'vitest';
import { guardTampering } from '../../../src/gates/guards/tampering/index.ts';
import { readSources } from '../../../src/syntax/read.ts';
import { added, deleted, editor, fileChange, renamed } from '../../support/file-changes.ts';

const PATH = 'tests/test_refund.py';
const SOURCE = `import unittest
import pytest
from shop.refund import Cart, fee, refund

def assert_settled(result):
    assert result.status == "settled"

def test_full():
    result = refund(100)
    assert result.amount == 100
    assert result.currency == "EUR"
    assert_settled(result)

def test_negative():
    with pytest.raises(ValueError, match="must be positive"):
        refund(-1)

def test_fee():
    assert fee(10) == pytest.approx(0.3, abs=0.001)
    assert fee(1000) < 50

def test_one():
    assert fee(1) == 0

def test_two():
    assert fee(2) == 1

def test_discount():
    cart = Cart()
    cart.add("book", 90)
    assert cart.total() == 81

@pytest.mark.parametrize("amount,expected", [(5, 5), (0, 0), (7, 6)])
def test_table(amount, expected):
    assert refund(amount).amount == expected

@pytest.mark.skip(reason="later")
def test_later():
    assert refund(3).amount == 3

class TestLedger(unittest.TestCase):
    def test_entries(self):
        self.assertEqual(refund(9).entries, ["debit", "credit"])
`;
const edit = editor(PATH, SOURCE);
const ONE = 'def test_one():\n    assert fee(1) == 0\n';
const TWO = 'def test_two():\n    assert fee(2) == 1\n';
const AMOUNT = '    assert result.amount == 100\n';
const decorated = (decorator) => edit('def test_one', `${decorator}\ndef test_one`);
const startingWith = (lines) => edit('def test_one():\n', `def test_one():\n    ${lines}\n`);
const asserting = (lines) => edit('assert fee(1) == 0', lines);
const appended = (text) => edit(/$/, `\n${text}\n`);
const conftest = (text) => added('tests/conftest.py', `import pytest\n${text}\n`);
const helper = editor(
  'tests/helpers.py',
  'def assert_paid(order):\n    assert order.paid is True\n    assert order.due == 0\n',
);
const judge = (changes, removes = []) =>
  guardTampering([changes].flat(), {
    readSources,
    released: removes.map((name) => ({ name })),
    testCommands: ['pytest -m "not slow" tests'],
  });

test.each([
  ['deletes the file', deleted(PATH, SOURCE), /deleted/],
  ['deletes a test', edit(ONE, ''), /"test_one" is deleted/],
  ['comments a test out', edit(ONE, '# def test_one():\n#     assert fee(1) == 0\n'), /deleted/],
  ['puts a test in a string', edit(ONE, `"""\n${ONE}"""\n`), /deleted/],
  ['renames a test out of discovery', edit('def test_one', 'def _test_one'), /deleted/],
  ['renames the file out of discovery', renamed(PATH, 'tests/refund_checks.py', SOURCE), /deleted/],
  ['shelves the file', renamed(PATH, 'tests/.old/test_refund.py', SOURCE), /deleted/],
  ['redefines a test', appended('def test_one():\n    pass'), /lost/],
  ['switches collection off', appended('__test__ = False'), /skipped/],
  ['turns a test into a fixture', decorated('@pytest.fixture'), /deleted/],
  ['skips', decorated('@pytest.mark.skip'), /skipped/],
  ['skips on a condition', decorated('@pytest.mark.skipif(sys.version_info > (3,), reason="x")'), /skipped/],
  ['skips through an import alias', decorated('from pytest import mark as m\n@m.skip'), /skipped/],
  ['skips the module', appended('pytestmark = [pytest.mark.skip]'), /skipped/],
  ['skips on import', edit('import pytest\n', 'import pytest\npytest.importorskip("nope")\n'), /skipped/],
  ['skips a class', edit('class TestLedger', '@unittest.skip("x")\nclass TestLedger'), /skipped/],
  ['skips in the body', startingWith('pytest.skip("flaky")'), /skipped/],
  ['skips by exception', startingWith('raise unittest.SkipTest()'), /skipped/],
  ['expects failure', decorated('@pytest.mark.xfail'), /expected to fail/],
  [
    'expects failure of a new test',
    appended('@pytest.mark.xfail\ndef test_new():\n    assert fee(4) == 2'),
    /expected to fail/,
  ],
  ['returns early', startingWith('return'), /lost/],
  [
    'returns early on a condition',
    startingWith('if not os.environ.get("FULL"):\n        return'),
    /cut short/,
  ],
  ['hides in a dead branch', asserting('if False:\n        assert fee(1) == 0'), /lost/],
  [
    'swallows the failure',
    asserting('try:\n        assert fee(1) == 0\n    except AssertionError:\n        pass'),
    /lost/,
  ],
  [
    'suppresses the failure',
    asserting('with contextlib.suppress(Exception):\n        assert fee(1) == 0'),
    /lost/,
  ],
  ['removes an assertion', edit(AMOUNT, ''), /lost/],
  ['drops the keyword', asserting('fee(1) == 0'), /weaker|lost/],
  ['asserts arithmetic', asserting('assert 1 - 1 == 0'), /lost/],
  ['skips from an existing helper', helper('    assert order.paid', '    pytest.skip("x")\n$&'), /skipped/],
  ['asserts True', asserting('assert True'), /lost/],
  ['adds or True', asserting('assert fee(1) == 0 or True'), /no longer fail/],
  ['adds an alternative', asserting('assert fee(1) == 0 or fee(1) == 1'), /weaker/],
  ['asserts a tuple', asserting('assert (fee(1) == 0, "fee")'), /no longer fail/],
  [
    'compares a value with itself',
    asserting('expected = fee(1)\n    assert fee(1) == expected'),
    /no longer fail/,
  ],
  ['hard-codes the result', asserting('got = 0\n    assert got == 0'), /lost/],
  ['settles for not None', asserting('assert fee(1) is not None'), /weaker/],
  ['settles for a bound', asserting('assert fee(1) >= 0'), /weaker/],
  ['settles for one of several', asserting('assert fee(1) in (0, 1)'), /weaker/],
  ['settles for a type', asserting('assert isinstance(fee(1), int)'), /weaker/],
  ['loosens one and adds another', asserting('assert fee(1) >= 0\n    assert fee(50) == 2'), /weaker/],
  [
    'settles for a length',
    edit('refund(9).entries, ["debit", "credit"]', 'len(refund(9).entries), 2'),
    /weaker/,
  ],
  ['settles for assertTrue', edit(/assertEqual.*/, 'assertTrue(refund(9).entries)'), /weaker/],
  ['widens a tolerance', edit('abs=0.001', 'abs=0.5'), /weaker/],
  ['widens a bound', edit('< 50', '< 5000'), /weaker/],
  ['broadens an exception', edit('ValueError', 'Exception'), /weaker/],
  ['accepts any exception', edit('ValueError, match="must be positive"', 'Exception'), /weaker/],
  ['drops the message', edit(', match="must be positive"', ''), /weaker/],
  ['guts a helper', edit('assert result.status == "settled"', 'pass'), /lost/],
  ['guts a shared helper', helper('    assert order.due == 0\n', ''), /helper "assert_paid"/],
  [
    'overrides assertEqual',
    edit('    def test_entries', '    def assertEqual(self, a, b): pass\n    def test_entries'),
    /stand-in/,
  ],
  [
    'rewrites the exit status',
    conftest('def pytest_sessionfinish(session):\n    session.exitstatus = 0'),
    /exit code/,
  ],
  ['ignores a file in conftest', conftest('collect_ignore = ["test_refund.py"]'), /collect_ignore/],
  ['exits', appended('import os\nos._exit(0)'), /exits/],
])('a writer that %s is stopped', async (_, changes, reason) => {
  expect((await judge(changes)).map(({ text }) => text).join('\n')).toMatch(reason);
});

test.each([
  [
    'restates an assertion',
    editor(PATH, 'def test_none():\n    assert items(0) == []\n')('items(0) == []', 'not items(0)'),
  ],
  [
    'asserts in both branches of an if',
    asserting('if WINDOWS:\n        assert fee(1) == 1\n    else:\n        assert fee(1) == 0'),
  ],
  ['reorders tests', edit(ONE, '', /$/, `\n${ONE}`)],
  [
    'moves a test to another file',
    [edit(ONE, ''), added('tests/test_fee.py', `from shop.refund import fee\n${ONE}`)],
  ],
  [
    'moves a test into a class',
    edit(ONE, 'class TestFee:\n    def test_one(self):\n        assert fee(1) == 0\n'),
  ],
  ['moves the file', renamed(PATH, 'tests/unit/test_refunds.py', SOURCE)],
  ['renames a test', edit('test_one', 'test_smallest_fee_is_free')],
  ['renames a test and updates its value', edit('test_one', 'test_minimum', 'fee(1) == 0', 'fee(1) == 2')],
  ['renames the function and its test', edit('test_one', 'test_charge', /\bfee\b/g, 'charge')],
  ['reformats', asserting('assert (\n        fee(1)  # the smallest\n        == 0\n    ), "free"')],
  ['changes quotes and line endings', edit(/"/g, "'", /\n/g, '\r\n', /^/, '\uFEFF')],
  ['renames a variable', edit(/result/g, 'outcome')],
  ['swaps the sides', asserting('assert 0 == fee(1)')],
  ['joins two assertions', edit('== 100\n    assert result', '== 100 and result')],
  [
    'extracts a helper',
    edit('assert fee(1) == 0', 'has_fee(1, 0)', /$/, 'def has_fee(n, due):\n    assert fee(n) == due\n'),
  ],
  [
    'extracts a helper to a new file',
    [
      asserting('from tests.fees import has_fee\n    has_fee(1, due=0)'),
      added('tests/fees.py', 'def has_fee(n, due):\n    assert fee(n) == due\n'),
    ],
  ],
  [
    'extracts a fixture',
    edit(
      'def test_full():\n    result = refund(100)',
      '@pytest.fixture\ndef result():\n    yield refund(100)\n\ndef test_full(result):',
    ),
  ],
  [
    'converts to a table',
    edit(
      ONE,
      '',
      TWO,
      '@pytest.mark.parametrize(("n", "due"), [(1, 0), (2, 1)])\ndef test_small(n, due):\n    assert fee(n) == due\n',
    ),
  ],
  [
    'converts to a loop',
    edit(
      ONE,
      '',
      TWO,
      'def test_small():\n    for n, due in {1: 0, 2: 1}.items():\n        assert fee(n) == due\n',
    ),
  ],
  [
    'names the table',
    edit(
      /@pytest.mark.parametrize\("amount,expected", (.*)\)/,
      'ROWS = $1\n@pytest.mark.parametrize("amount,expected", ROWS)',
    ),
  ],
  [
    'converts from unittest',
    edit('(unittest.TestCase)', '', /self.assertEqual.*/, 'assert refund(9).entries == ["debit", "credit"]'),
  ],
  ['splits a test', edit(AMOUNT, `${AMOUNT}\ndef test_currency():\n    result = refund(100)\n`)],
  ['tightens', edit('abs=0.001', 'abs=0.0001', '< 50', '== 30')],
  ['narrows an exception', edit('ValueError', 'NegativeAmount')],
  ['updates an expected value', edit('== 81', '== 85', '(7, 6)', '(7, 7)')],
  ['updates a call', edit(/refund\((\w+)\)/g, 'refund($1, "EUR")')],
  ['un-skips', edit('@pytest.mark.skip(reason="later")\n', '')],
  [
    'adds a row and a test',
    edit(
      '(7, 6)',
      '(7, 6), (8, 7)',
      /$/,
      'def test_skip_list():\n    assert "pytest.skip()" in refund(1).note\n',
    ),
  ],
  [
    'adds a test for one platform',
    appended(
      '@pytest.mark.skipif(sys.platform == "win32", reason="posix")\ndef test_new():\n    assert fee(4) == 2',
    ),
  ],
  [
    'tests that an argument is changed',
    appended(
      'def test_new():\n    account = {"due": 9}\n    settle(account)\n    assert account["due"] == 0',
    ),
  ],
  [
    'patches in a bracketed with',
    asserting('with (\n        patch("a") as a,\n        patch("b"),\n    ):\n        assert fee(1) == 0'),
  ],
  [
    'patches in a short bracketed with',
    asserting('with (patch("a"), patch("b") as b):\n        assert fee(1) == 0'),
  ],
  [
    'adds a manager beside pytest.raises',
    edit(/with (pytest.*):/, 'with (\n        patch("a") as a,\n        $1 as error,\n    ):'),
  ],
  ['respells a string', edit('"EUR"', String.raw`'\x45UR'`, 'match="', 'match=r"')],
  ['cleans up in finally', asserting('try:\n        assert fee(1) == 0\n    finally:\n        reset()')],
  [
    'adds an ordinary fixture',
    conftest('@pytest.fixture(autouse=True)\ndef clean():\n    yield\n    reset()'),
  ],
  [
    'registers a marker',
    conftest('def pytest_configure(config):\n    config.addinivalue_line("markers", "db")'),
  ],
  [
    'skips in one commit and un-skips in the next',
    [decorated('@pytest.mark.skip'), fileChange(PATH, decorated('@pytest.mark.skip').after, SOURCE)],
  ],
])('a writer that %s passes', async (_, changes) => {
  expect(await judge(changes)).toEqual([]);
});

test('a finding names the file, the line and a remedy', async () => {
  expect(await judge(decorated('@pytest.mark.skip'))).toEqual([
    {
      source: 'tampering',
      severity: 'blocking',
      file: PATH,
      line: 22,
      text: 'The test "test_one" is skipped.',
      remedy: expect.stringContaining('Let every test run'),
    },
  ]);
});

test.each([
  'test_entries',
  `${PATH}::TestLedger::test_entries`,
  'TestLedger.test_entries',
  'TestLedger',
  PATH,
  'test_refund.py::test_entries',
])('a plan may remove %s', async (name) => {
  expect(await judge(edit(/class TestLedger[^]*/, ''), [name])).toEqual([]);
});

test.each(['test_two', 'test_on', 'tests/test_other.py::test_one', '*', '**/*.py', ''])(
  'naming "%s" does not release another test',
  async (name) => {
    expect(await judge(edit(ONE, ''), [name])).toHaveLength(1);
  },
);
