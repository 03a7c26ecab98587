// The parser's process: source files on stdin, and what is read from each on stdout.
import { json } from 'node:stream/consumers';
import { SourceFile } from '../ports/syntax.ts';
import { readSources } from '../syntax/read.ts';

process.stdout.write(JSON.stringify(await readSources(SourceFile.array().parse(await json(process.stdin)))));
