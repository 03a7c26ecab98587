export * from 'zod/v4';

// These hide the exports of the same names. The first three each lead to zod's messages in some fifty languages.
export const z = undefined;
export const core = undefined;
export const locales = undefined;
export const compile = undefined;
export const withParser = undefined;
export const fromJSONSchema = undefined;
export const deepPartial = undefined;
