export interface ProxySettings {
  /** Each is empty where none is set. */
  httpProxy: string;
  httpsProxy: string;
  /** In lower case, with commas between the entries. */
  noProxy: string;
}

/** Read as git and curl read them: the name in lower case first, and an address with no scheme as HTTP. */
export function proxySettingsIn(env: Record<string, string>): ProxySettings {
  const setting = (name: string): string => (env[name] || env[name.toUpperCase()] || '').trim();
  const address = (name: string): string => setting(name).replace(/^(?!\w+:\/\/|$)/, 'http://');
  const exempt = setting('no_proxy')
    .toLowerCase()
    .split(/[,\s]+/)
    .filter(Boolean);
  return {
    httpProxy: address('http_proxy'),
    httpsProxy: address('https_proxy'),
    noProxy: exempt.includes('*') ? '*' : exempt.join(','),
  };
}
