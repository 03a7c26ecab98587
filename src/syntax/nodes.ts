import type { Node } from './language.ts';

const STRING = /(^|_)string(_literal)?$|^(char|character|rune)_literal$|^(regex|text_block|heredoc)$/;
const FUNCTION =
  /^(arrow_function|lambda|method|singleton_method|func_literal|closure_expression|(generator_)?function(_(definition|declaration|expression|item))?|(method|constructor)_(definition|declaration)|lambda_expression|anonymous_function)$/;
const CALL =
  /^(call|call_expression|method_invocation|invocation_expression|macro_invocation|(function|member|scoped)_call_expression)$/;

export function isString({ type }: Node): boolean {
  return STRING.test(type);
}

export function isFunction({ type, isNamed }: Node): boolean {
  return isNamed && FUNCTION.test(type);
}

export function isCall({ type }: Node): boolean {
  return CALL.test(type);
}

export function isIf({ type, isNamed }: Node): boolean {
  return isNamed && /^(if|unless)(_(statement|expression|modifier))?$/.test(type);
}

export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.parts.filter(({ isNamed }) => isNamed) ?? [];
}

export function statementsOf(block: Node | null): Node[] {
  return childrenOf(block).flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : child));
}

/** The first of these fields that the node has. */
export function field(node: Node | null | undefined, ...names: string[]): Node | null {
  return names.map((name) => node?.parts.find(({ role }) => role === name)).find(Boolean) ?? null;
}

/** Nearest first. */
export function ancestorsOf({ parent }: Node): Node[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** Visits the node and all below it, in order. A visit that returns false leaves out what is below that node. */
export function walk(node: Node, visit: (node: Node) => boolean | void): void {
  if (visit(node) !== false) for (const child of childrenOf(node)) walk(child, visit);
}

export function unquoted(text: string): string {
  return text.replace(/^\w*#*("""|'''|["'`])([^]*)\1#*$/, '$2');
}

/** The code without what cannot change its meaning: layout, comments, semicolons and the kind of quotes. */
export function tokensOf(node: Node | null | undefined, tokens: string[] = []): string[] {
  if (!node) return tokens;
  // A tagged template is a table of values.
  const isTable = node.type === 'template_string' && node.parent?.type === 'call_expression';
  if (node.isNamed && isString(node) && !isTable) tokens.push(`"${unquoted(node.text)}"`);
  else if (node.parts.length > 0) for (const child of node.parts) tokensOf(child, tokens);
  else if (!/^(;|await|\s*)$/.test(node.text)) {
    if (/^[)\]}]$/.test(node.text) && tokens.at(-1) === ',') tokens.pop();
    tokens.push(node.text);
  }
  return tokens;
}

/** Splits at each separator that is outside any brackets. */
export function split(tokens: string[], separator: RegExp): string[][] {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    if (depth === 0 && separator.test(token)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

export function withoutBrackets(tokens: string[]): string[] {
  const isWrapped = tokens[0] === '(' && split(tokens, /^\)$/)[0]?.length === tokens.length - 1;
  return isWrapped ? withoutBrackets(tokens.slice(1, -1)) : tokens;
}

/** One link for each name along `a.b(1).c(2)`, with the tokens of its arguments where it is called. */
export function chainOf(call: Node): { name: string; operands: string[][] | null }[] {
  return split(tokensOf(call), /^(\.|\?\.|::|->)$/).map(([name = '', ...rest]) => {
    const given = rest.slice(rest.findIndex((token) => /^[([{]$/.test(token)));
    const inside =
      rest.length > 0 && /^[([{]$/.test(given[0] ?? '') ? split(given, /^[)\]}]$/)[0]?.slice(1) : null;
    return { name, operands: inside ? split(inside, /^,$/).filter(({ length }) => length > 0) : null };
  });
}
