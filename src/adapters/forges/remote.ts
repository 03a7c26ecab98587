import { UsageError } from '../../basics/errors.ts';
import type { Remote } from '../../ports/forge.ts';

const SCP_STYLE = /^[^/:]{2,}:(?!\/\/)(.*)$/;

function segmentsOf(path: string): string[] {
  return path
    .replace(/\.git[\\/]*$/, '')
    .split(/[\\/]/)
    .filter((segment) => segment !== '');
}

function urlOf(address: string): URL | null {
  return /^[a-z][a-z\d+]*:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : null;
}

/** The repository's whole path below `site`, or the last two segments of a path on disk. */
export function repositoryPath({ url: address, forgeRepo }: Remote, site?: URL): string[] {
  if (forgeRepo !== null) return segmentsOf(forgeRepo.trim());
  const scpPath = SCP_STYLE.exec(address)?.[1];
  if (scpPath !== undefined) return segmentsOf(scpPath);
  const url = urlOf(address);
  if (url === null || url.protocol === 'file:') return segmentsOf(url?.pathname ?? address).slice(-2);
  const prefix = `${site?.pathname.replace(/\/$/, '') ?? ''}/`;
  const belowSite = url.protocol.startsWith('http') && url.pathname.startsWith(prefix);
  return segmentsOf(url.pathname.slice(belowSite ? prefix.length : 0));
}

/** Such as `acme/api`, and safe to put in a URL's path. Only some forges nest groups. */
export function repositoryName(remote: Remote, site: URL, { nested }: { nested: boolean }): string {
  const path = repositoryPath(remote, site);
  const name = nested || remote.forgeRepo !== null ? path : path.slice(-2);
  const rightDepth = nested ? name.length >= 2 : name.length === 2;
  if (rightDepth && name.every((segment) => /^(?!\.+$)[\w.+-]+$/.test(segment))) return name.join('/');
  // Neither value is quoted: a URL may hold a password.
  throw new UsageError(
    remote.forgeRepo === null
      ? "The repository's name cannot be read from the lane's remote. Set the lane's forgeRepo, such as acme/api."
      : "The lane's forgeRepo is not a repository's name. Write it as owner/name, such as acme/api.",
  );
}

/** Scheme, host and port must all match, so that a token reaches no other server and is never downgraded to http. */
export function isServedBy(site: URL, remoteUrl: string): boolean {
  // Git and the URL parser disagree on where the host ends when there is a backslash.
  return !remoteUrl.includes('\\') && urlOf(remoteUrl)?.origin === site.origin;
}
