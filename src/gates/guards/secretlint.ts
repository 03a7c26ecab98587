import { posix } from 'node:path';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { isPublishedExample, type SecretMatch } from '../../redaction/secret-patterns.ts';
import { isMasked, looksRandom } from '../../redaction/secret-values.ts';

// The first obeys comments that a writer could add. The others report a place other than the credential's
// own, or read the disk, and secret-patterns.ts covers their ground.
const LEFT_OUT = /-(filter-comments|basicauth|database-connection-string|aws|gcp|privatekey)$/;

/** Calls the rules directly: secretlint's own runner keeps a timing record of every call for ever. */
export async function secretlintMatches(content: string): Promise<SecretMatch[]> {
  const matches: SecretMatch[] = [];
  for (const rule of rules.filter(({ meta }) => !LEFT_OUT.test(meta.id))) {
    const kind = `a credential (secretlint's ${posix.basename(rule.meta.id).replace('secretlint-rule-', '')} rule)`;
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      createTranslator: () => (messageId) => ({ message: '', messageId: String(messageId), data: undefined }),
      ignore: () => undefined,
      report({ range: [start, end] }) {
        const token = content.slice(start, end);
        if (looksRandom(token) && !isMasked(token) && !isPublishedExample(token))
          matches.push({ kind, start, end, confidence: 'certain' });
      },
    };
    await rule.create(context, {}).file?.(sourceOf(content));
  }
  return matches;
}

function sourceOf(content: string): SecretLintSourceCode {
  const unsupported = (): never => {
    throw new Error('A secretlint rule asked for line positions, which this runner does not provide.');
  };
  return {
    content,
    contentType: 'text',
    hasBOM: false,
    ext: '',
    filePath: undefined,
    physicalFilePath: undefined,
    getFilePath: () => undefined,
    getPhysicalFilePath: () => undefined,
    locationToRange: unsupported,
    rangeToLocation: unsupported,
    positionToIndex: unsupported,
    indexToPosition: unsupported,
  };
}
