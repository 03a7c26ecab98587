import * as z from 'zod';
import { isLoopback } from '../basics/hosts.ts';
import { Port, Text } from './values.ts';

const SHORTEST_TOKEN = 16;

export const Http = z
  .strictObject({
    port: Port.describe('The port to listen on'),
    host: Text.default('127.0.0.1').describe(
      'The address to listen on. A non-loopback address requires `token`',
    ),
    token: Text.pipe(z.string().min(SHORTEST_TOKEN, `must have at least ${SHORTEST_TOKEN} characters`))
      .optional()
      .describe('Protects the status page and metrics. Send it as a Bearer token or a browser password'),
  })
  .refine(({ host, token }) => token !== undefined || isLoopback(host), {
    path: ['token'],
    error: 'is required when http.host is not a loopback address. Make one with "openssl rand -hex 24"',
  });
export type Http = z.infer<typeof Http>;
