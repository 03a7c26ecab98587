import type { Language } from './language.ts';
import { csharp } from './languages/csharp.ts';
import { go } from './languages/go.ts';
import { java } from './languages/java.ts';
import { javascript } from './languages/javascript.ts';
import { php } from './languages/php.ts';
import { python } from './languages/python.ts';
import { ruby } from './languages/ruby.ts';
import { rust } from './languages/rust.ts';

const LANGUAGES = [javascript, python, go, java, rust, csharp, ruby, php];

export function languageOf(path: string): { language: Language; grammar: string } | null {
  for (const language of LANGUAGES)
    for (const [grammar, files] of Object.entries(language.grammars))
      if (files.test(path)) return { language, grammar };
  return null;
}
