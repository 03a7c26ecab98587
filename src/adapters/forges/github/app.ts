import { createPrivateKey, sign, type KeyObject } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { messageOf, ServiceError, UsageError } from '../../../basics/errors.ts';
import type { GitHubConfig } from '../../../config/forge.ts';
import type { Client, Credentials } from '../../http/client.ts';
import { isRefusal } from '../../http/faults.ts';

/** Enough for a long push to finish with the token that it started with. */
const RENEW_BEFORE_MS = 10 * 60_000;

const Installation = z.object({ id: z.number() });
const Access = z.object({
  token: z.string(),
  expires_at: z.string().transform(Date.parse),
  permissions: z.record(z.string(), z.string()).default({}),
});
type Access = z.infer<typeof Access>;

export async function readPrivateKey({ privateKey, privateKeyFile = '' }: GitHubConfig): Promise<KeyObject> {
  const source = privateKey === undefined ? `forge.privateKeyFile (${privateKeyFile})` : 'forge.privateKey';
  try {
    // A key that came through a variable often has its line breaks written as `\n`.
    const pem = (privateKey ?? (await readFile(privateKeyFile, 'utf8'))).replaceAll('\\n', '\n');
    const key = createPrivateKey(pem.trim());
    if (key.asymmetricKeyType !== 'rsa') throw new Error('it is not an RSA key');
    return key;
  } catch (error) {
    throw new UsageError(
      `${source} cannot be used: ${messageOf(error)}. Give the whole .pem file from the App's settings on GitHub.`,
    );
  }
}

function signedJwt(appId: string, key: KeyObject): string {
  const now = Math.floor(Date.now() / 1000);
  // Both ends leave a minute for clocks that differ.
  const claims = { iat: now - 60, exp: now + 540, iss: /^\d+$/.test(appId) ? Number(appId) : appId };
  const content = [{ alg: 'RS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${content}.${sign('sha256', Buffer.from(content), key).toString('base64url')}`;
}

/** Trades the App's key for one-hour tokens. An installation belongs to an owner, so tokens are kept by owner. */
export class GitHubApp {
  readonly #client: Client;
  readonly #installationId: string | undefined;
  readonly #held = new Map<string, { access: Promise<Access>; renewAt: number }>();

  constructor(client: Client, { appId = '', installationId }: GitHubConfig, key: KeyObject) {
    this.#client = client.with({ credentials: { header: () => `Bearer ${signedJwt(appId, key)}` } });
    this.#installationId = installationId;
  }

  credentialsFor(name: string): Credentials {
    return {
      header: async () => `Bearer ${(await this.accessTo(name)).token}`,
      forget: () => this.#held.delete(this.#keyOf(name)),
    };
  }

  /** The name that its comments bear. Null when GitHub will not say. */
  async login(): Promise<string | null> {
    const app = await this.#client.getOrNull('/app', z.object({ slug: z.string() }));
    return app && `${app.slug}[bot]`;
  }

  async accessTo(name: string): Promise<Access> {
    const key = this.#keyOf(name);
    const held = this.#held.get(key);
    if (held !== undefined && Date.now() < held.renewAt) return held.access;
    // Held while it is still being asked for, so that requests made together share it.
    const asked = { access: this.#request(name), renewAt: Infinity };
    this.#held.set(key, asked);
    try {
      const access = await asked.access;
      asked.renewAt = access.expires_at - RENEW_BEFORE_MS;
      return access;
    } catch (error) {
      this.#held.delete(key);
      throw error;
    }
  }

  #keyOf(name: string): string {
    return this.#installationId ?? name.replace(/\/.*/, '').toLowerCase();
  }

  async #request(name: string): Promise<Access> {
    try {
      const id =
        this.#installationId ?? (await this.#client.get(`/repos/${name}/installation`, Installation)).id;
      return await this.#client.write('POST', `/app/installations/${id}/access_tokens`, {}, Access);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const message = `The GitHub App has no access to ${name}. Install it there, or check forge.installationId.`;
      throw new ServiceError('forge', 'auth', message, { cause: error });
    }
  }
}
