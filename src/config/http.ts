import * as z from 'zod';
import { isLoopback } from '../basics/hosts.ts';
import { Port, Text } from './values.ts';

const SHORTEST_TOKEN = 16;

export const Http = z
  .strictObject({
    port: Port.describe('The port to listen on'),
    host: Text.default('127.0.0.1').describe('The address to listen on; any but loopback needs `token`'),
    token: Text.pipe(z.string().min(SHORTEST_TOKEN, `must have at least ${SHORTEST_TOKEN} characters`))
      .optional()
      .describe('Guards the page and the metrics: a Bearer token, or the password that a browser asks for'),
  })
  .refine(({ host, token }) => token !== undefined || isLoopback(host), {
    path: ['token'],
    error: 'is required when http.host is not a loopback address. Make one with "openssl rand -hex 24"',
  });
export type Http = z.infer<typeof Http>;
