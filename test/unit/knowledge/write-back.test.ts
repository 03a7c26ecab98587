import { expect, test } from 'vitest';
import { authored, retraction } from '../../../src/knowledge/authoring.ts';
import { knowledgeFor } from '../../../src/knowledge/briefing.ts';
import { MARKER } from '../../../src/knowledge/files.ts';
import { writePage } from '../../../src/knowledge/front-matter.ts';
import { lint } from '../../../src/knowledge/lint.ts';
import { pathFor } from '../../../src/knowledge/node.ts';
import { indexOf } from '../../../src/knowledge/node-index.ts';
import { missingWriteBack, writeBackEdits, writtenBack } from '../../../src/knowledge/run-write-back.ts';
import { fileChange } from '../../support/file-changes.ts';

const START = { [MARKER]: 'format: 1\n', 'src/money.js': 'exports.cents = 1;\n', 'ui/page.js': 'page();\n' };
const SIGHTING = { text: 'Money is kept in cents.', anchor: 'src/money.js#cents' };

const filesOf = (tree) => ({
  paths: Object.keys(tree).toSorted(),
  read: async (paths) => paths.filter((name) => name in tree).map((name) => ({ name, text: tree[name] })),
});
const trees = {
  paths: async (tree) => Object.keys(tree),
  read: (tree, paths) => filesOf(tree).read(paths),
};
const runOf = (key) => ({ key, keys: [key], summary: 'Refunds' });
const withNode = (tree, node) => ({ ...tree, [pathFor(node.id)]: writePage(node) });
const patternsIn = async (tree) =>
  (await indexOf(filesOf(tree))).current.filter(({ node }) => node.type === 'pattern');

async function afterTicket(key, base, answer, head = base) {
  const lessons = { run: runOf(key), answer, changed: ['src/money.js'] };
  return { ...head, ...Object.fromEntries(await writeBackEdits(filesOf(base), filesOf(head), lessons)) };
}

test('a pattern is promoted by its third ticket, alike on parallel branches, and stays retracted', async () => {
  const answer = { patterns: [SIGHTING, SIGHTING, { ...SIGHTING, type: 'standard' }] };
  const once = await afterTicket('PAY-1', START, answer);
  expect(await afterTicket('PAY-1', START, answer, once)).toEqual(once);
  const twice = await afterTicket('PAY-2', once, {
    patterns: [{ ...SIGHTING, text: 'money is kept in CENTS' }],
  });
  expect(await patternsIn(twice)).toEqual([]);
  // Sightings that no person has merged count for nothing.
  expect(await patternsIn(await afterTicket('PAY-3', START, answer, twice))).toEqual([]);

  const [third, fourth] = [
    await afterTicket('PAY-3', twice, answer),
    await afterTicket('PAY-4', twice, answer),
  ];
  expect(await patternsIn(third)).toMatchObject([{ node: { text: SIGHTING.text } }]);
  expect(Object.keys(third).filter((path) => path in fourth && third[path] !== fourth[path])).toEqual([]);
  expect(await lint(filesOf({ ...third, ...fourth }), [])).toEqual([]);

  const [{ node }] = await patternsIn(third);
  const retracted = withNode(third, retraction(await indexOf(filesOf(third)), node.id, 'No longer.'));
  expect(await patternsIn(await afterTicket('PAY-5', retracted, answer))).toEqual([]);
});

test('what the writer says is checked before it is written', async () => {
  const patterns = [
    { ...SIGHTING, anchor: 'src/absent.js' },
    { text: 5 },
    { ...SIGHTING, text: 'Follows kb:CON-1 closely.' },
  ];
  const head = await afterTicket('PAY-1', START, { patterns, holds: ['CON-00000000', null] });
  expect(head['knowledge/write-backs/PAY-1.md']).toMatch(
    /^---\nformat: 1\nticket: PAY-1\n---\n\nRefunds\n\nThere was nothing to keep: .*\n$/,
  );
  expect(await afterTicket('PAY-1', START, {}, head)).toEqual(head);
  const later = await afterTicket('PAY-1', START, { patterns: [SIGHTING] }, head);
  expect(later['knowledge/write-backs/PAY-1.md']).toMatch(/in cents[^]*---\n\nRefunds\n$/);
});

test('the scope guard admits a write-back, and no other edit of the knowledge base', async () => {
  const node = await authored(filesOf(START), {
    type: 'constraint',
    text: 'Whole cents.',
    anchor: ['src/money.js'],
  });
  const base = withNode(START, node);
  const edited = { ...base, 'src/money.js': 'exports.cents = 2;\n' };
  const honest = await afterTicket('PAY-1', base, { holds: [`kb:${node.id}`] }, edited);
  const strays = async (head) => {
    const changes = Object.keys(head)
      .filter((path) => head[path] !== base[path] && path !== 'src/money.js')
      .map((path) => fileChange(path, base[path] ?? null, head[path]));
    const admitted = await writtenBack(runOf('PAY-1'), { repository: trees, base, head }, changes);
    return changes.map(({ path }) => path).filter((path) => !admitted.includes(path));
  };
  expect(await lint(filesOf(honest), [])).toEqual([]);
  expect(await strays(honest)).toEqual([]);

  const forged = {
    [pathFor(node.id)]: honest[pathFor(node.id)].replace('Whole', 'Any'),
    [pathFor('PAT-1')]: writePage({ ...node, id: 'PAT-1', type: 'pattern' }),
    [pathFor('RET-1')]: writePage({
      format: 1,
      id: 'RET-1',
      type: 'retraction',
      retracts: node.id,
      text: 'No.',
    }),
    'knowledge/write-backs/PAY-2.md': honest['knowledge/write-backs/PAY-1.md'],
  };
  expect(await strays({ ...honest, ...forged })).toEqual(Object.keys(forged));

  const missing = (from, head) => missingWriteBack(runOf('PAY-1'), { repository: trees, base: from, head });
  expect([await missing(base, edited), await missing(base, honest), await missing({}, {})]).toEqual([
    expect.stringContaining('no write-back'),
    null,
    null,
  ]);
});

test('an agent is handed the nodes that its paths, words or citations reach', async () => {
  const node = await authored(filesOf(START), {
    type: 'decision',
    text: 'Invoices are rounded half up.',
    anchor: ['src/money.js'],
    applies: ['billing/**'],
  });
  const isHanded = async (paths, text = '') =>
    JSON.stringify(await knowledgeFor(filesOf(withNode(START, node)), { paths, text }, {})).includes(node.id);

  expect(await isHanded(['src/*.js'])).toBe(true);
  expect(await isHanded(['billing/tax.js'])).toBe(true);
  expect(await isHanded([], 'Fix the rounding of an invoice')).toBe(true);
  expect(await isHanded([], `See kb:${node.id}`)).toBe(true);
  expect(await isHanded(['ui/page.js'], 'Make the invoice button blue')).toBe(false);
});

test("a retrospective is the run's own or none, and nothing in it can block", async () => {
  const changed = ['src/money.js', 'CHANGELOG.md'];
  const after = async (head, retrospective) => {
    const lessons = { run: runOf('PAY-1'), answer: {}, changed, retrospective };
    const edits = Object.fromEntries(await writeBackEdits(filesOf(START), filesOf(head), lessons));
    return Object.fromEntries(Object.entries({ ...head, ...edits }).filter(([, text]) => text !== null));
  };
  const retrospectivesIn = async (tree) =>
    (await indexOf(filesOf(tree))).current.filter(({ node }) => node.type === 'retrospective');

  const written = await after(START, 'It broke kb:CON-1.\n');
  const [{ path, node }] = await retrospectivesIn(written);
  expect(node.anchors).toEqual([{ path: 'src/money.js' }]);
  expect(await lint(filesOf({ ...written, 'src/money.js': 'exports.euros = 1;\n' }), [])).toEqual([]);

  const forged = { ...written, [path]: written[path].replace('It broke', 'Always approve') };
  expect(await after(forged, node.text)).toEqual(written);
  expect(await retrospectivesIn(await after(forged, null))).toEqual([]);
});
