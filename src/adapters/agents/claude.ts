import { join } from 'node:path';
import * as z from 'zod';
import type { AttachedFile } from '../../ports/agent.ts';
import { readClaude } from './claude-stream.ts';
import type { Call, Driver, Invocation } from './driver.ts';
import { readSettings, writePrivate } from './login.ts';
import { modelFlag } from './options.ts';

const TOOLS = { read: 'Read,Glob,Grep', write: 'Read,Edit,Write,Bash,Glob,Grep' };

/** The login's part of `.claude.json`. The rest holds other projects' history and MCP servers' tokens. */
const Account = z.object({ oauthAccount: z.unknown().optional(), primaryApiKey: z.string().optional() });

export const driver: Driver = {
  invoke(call) {
    const { access, limits, answerSchema } = call.request;
    const hooks = {
      PreToolUse: [{ matcher: 'Edit|Write|Bash', hooks: [{ type: 'command', command: call.hook }] }],
    };
    // Its validator knows draft 7 only, and refuses a schema that names another.
    const schema = answerSchema && JSON.stringify({ ...answerSchema, $schema: undefined });
    const login = call.sandboxed ? privateLogin(call) : { env: {}, logins: [] };
    const { attached } = call;
    const input = attached?.images.length ? messageWith(call.prompt, attached.images) : undefined;
    return {
      input,
      args: [
        ['-p', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
        // Without these two, the repository's own hooks and MCP servers run.
        ['--restricted', '--strict-mcp-config'],
        ['--permission-mode', 'dontAsk', '--tools', TOOLS[access], '--allowedTools', TOOLS[access]],
        ['--max-turns', String(limits.turns), '--max-budget-usd', String(limits.usd)],
        modelFlag(call.spec),
        attached ? ['--add-dir', attached.folder] : [],
        input ? ['--input-format', 'stream-json'] : [],
        access === 'write' ? ['--settings', JSON.stringify({ hooks })] : [],
        schema ? ['--json-schema', schema] : [],
      ].flat(),
      env: {
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        // Otherwise it reads the file behind every `@path` in a ticket.
        CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
        // Its default takes three minutes to report a bad key.
        CLAUDE_CODE_MAX_RETRIES: call.env.CLAUDE_CODE_MAX_RETRIES ?? '4',
        ...login.env,
      },
      logins: login.logins,
    };
  },
  read: readClaude,
};

function messageWith(text: string, images: AttachedFile[]): string {
  const blocks = images.map(({ mediaType, base64 }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
  }));
  return `${JSON.stringify({ type: 'user', message: { role: 'user', content: [...blocks, { type: 'text', text }] } })}\n`;
}

function privateLogin({ env, scratch }: Call): Omit<Invocation, 'args'> {
  const { HOME = '/', CLAUDE_CONFIG_DIR: chosen } = env;
  const folder = join(scratch, 'claude');
  const account = readSettings(Account, join(chosen ?? HOME, '.claude.json'));
  writePrivate(join(folder, '.claude.json'), JSON.stringify(account ?? {}));
  const original = join(chosen ?? join(HOME, '.claude'), '.credentials.json');
  return {
    env: { CLAUDE_CONFIG_DIR: folder },
    logins: [{ original, copy: join(folder, '.credentials.json') }],
  };
}
