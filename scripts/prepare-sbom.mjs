// Lists the libraries in CycloneDX form, since a bundle hides them from `npm audit` and other scanners.
// It has no time stamp and no serial number, so that the same source gives the same file.
import { readFileSync, writeFileSync } from 'node:fs';
import { librariesInBundle } from './libraries.mjs';

function componentOf(type, { name, version, license }) {
  const purl = `pkg:npm/${name.replace('@', '%40')}@${encodeURIComponent(version)}`;
  // A single SPDX id is an expression too.
  return { type, 'bom-ref': purl, name, version, purl, licenses: license ? [{ expression: license }] : [] };
}

const product = componentOf('application', JSON.parse(readFileSync('package.json', 'utf8')));
// With nothing left external, the bundler also finds what is loaded from disk at run time.
const libraries = await librariesInBundle({ external: [] });
const sbom = {
  bomFormat: 'CycloneDX',
  specVersion: '1.5',
  version: 1,
  metadata: { component: product },
  components: libraries.map((library) => componentOf('library', library)),
};
writeFileSync('dist/sbom.cdx.json', `${JSON.stringify(sbom, null, 2)}\n`);
