import { messageOf, UsageError } from '../../basics/errors.ts';
import type { TemplateKind, Values } from './variables.ts';

/** Values are inserted as they are, and never read as templates themselves. */
export async function fill<Kind extends TemplateKind>(
  template: string,
  values: Values<Kind>,
): Promise<string> {
  const { strictLiquid } = await import('./liquid.ts');
  return `${String(await strictLiquid.parseAndRender(template, values)).trim()}\n`;
}

/** Looks in every branch, so that a mistake shows at start-up rather than on some ticket's third attempt. */
export async function checkTemplate(file: string, template: string, known: readonly string[]): Promise<void> {
  const { strictLiquid } = await import('./liquid.ts');
  const used = await strictLiquid.globalFullVariables(template).catch((cause: unknown) => {
    throw new UsageError(
      `${file} is not a valid Liquid template (it cannot include files): ${messageOf(cause)}`,
      {
        cause,
      },
    );
  });
  const unknown = used.find((variable) => !known.includes(variable));
  if (unknown !== undefined) {
    throw new UsageError(`${file} uses the unknown variable "${unknown}". Use one of: ${known.join(', ')}.`);
  }
}
