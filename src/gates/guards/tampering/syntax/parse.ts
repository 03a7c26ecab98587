import type { Parsed } from './tree.ts';

export type Language = 'javascript' | 'python';

export function languageOf(path: string): Language | undefined {
  if (path.endsWith('.py')) return 'python';
  return /\.[cm]?[jt]sx?$/.test(path) ? 'javascript' : undefined;
}

export async function parseSource(source: string, path: string): Promise<Parsed> {
  if (languageOf(path) === 'python') return (await import('./python.ts')).parsePython(source);
  return (await import('./javascript.ts')).parseJavaScript(source, path);
}
