// What `zod` means in the bundle. esbuild drops what `import * as z` leaves unused, but keeps all of the object that
// `import { z }` gives, which jira.js asks for. So that object is a smaller one.
export * from 'zod/v4';
export * as z from './small.mjs';
