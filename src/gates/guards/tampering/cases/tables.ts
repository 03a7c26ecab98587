import {
  descendants,
  lastName,
  node,
  NOTHING,
  numberOf,
  part,
  positional,
  type Syntax,
} from '../syntax/tree.ts';
import { within, type Place } from './place.ts';

const MOST_ROWS = 5_000;

/** Each row of a resolved table. One that is computed as the tests run counts as a single unknown row. */
export function rowsOf(table: Syntax, place: Place): { row: Syntax; place: Place }[] {
  const rows = listed(table);
  if (rows !== undefined && rows.length * place.rows <= MOST_ROWS) {
    return rows.map((row) => ({ row, place: { ...place, rows: place.rows * rows.length } }));
  }
  const isCut = descendants(table).some(({ kind, text }) =>
    kind === 'member' ? /^(slice|filter)$/.test(text) : kind === 'other' && /^(Slice|if)$/.test(text),
  );
  return [{ row: NOTHING, place: isCut ? within(place, 'a part of the table') : place }];
}

function listed(table: Syntax): Syntax[] | undefined {
  if (table.kind === 'list') return table.parts;
  if (table.kind === 'other' && table.text.includes('|')) return templateRows(table);
  const [argument = NOTHING, ...more] = positional(table);
  const name = lastName(table);
  const source = name === 'items' ? part(part(table, 0), 0) : argument;
  if (/^(items|entries)$/.test(name) && source.kind === 'object')
    return source.parts.map((pair) =>
      node('list', '', [node(/^-?[\d.]+$/.test(pair.text) ? 'number' : 'string', pair.text), part(pair, 0)]),
    );
  return name === 'range' && more.length === 0 && numberOf(argument) === 0 ? [] : undefined;
}

/** Jest's table in a template: a line of column names, then the values. */
function templateRows({ text, parts }: Syntax): Syntax[] {
  const columns = (text.split('${}')[0] ?? '').split('|').map((column) => column.trim());
  return Array.from({ length: Math.floor(parts.length / columns.length) }, (_, row) =>
    node(
      'object',
      '',
      columns.map((column, index) => node('pair', column, [parts[row * columns.length + index] ?? NOTHING])),
    ),
  );
}
