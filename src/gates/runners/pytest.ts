import { quoted } from '../../basics/quoted.ts';
import { readJUnit } from './junit.ts';
import { appending, type Runner } from './runner.ts';

/** Linux takes 128 KiB in one variable. */
const MOST_IGNORED = 500;

export const pytest: Runner = {
  name: 'pytest',
  sign: /\.py$/,
  mention: /\bpytest\b/,
  // A plugin of our own would need PYTHONPATH, which many commands set for themselves.
  prepare({ root, folder }, choice) {
    const ignored = choice?.others.filter((path) => path.endsWith('.py')).slice(0, MOST_IGNORED) ?? [];
    const options = [
      `--junitxml=${folder}/pytest-report.xml`,
      '--continue-on-collection-errors',
      ...ignored.map((path) => `--ignore=${root}/${path}`),
    ];
    return { lines: [appending('PYTEST_ADDOPTS', options.map(quoted))] };
  },
  ending: {
    call: /^py\.?test\b/,
    early: /(^|[\s"'=])(-[qvs]*x|--exitfirst|--maxfail|--sw\b|--stepwise)/,
    settings: /(^|\/)(pytest\.ini|pyproject\.toml)$/,
    cutShort: /^!+ (stopping after|Interrupted|.*Exit)|^INTERNALERROR/m,
  },
  reports: { prefix: 'pytest-report' },
  read: readJUnit,
  readable: (output) => output.replace(/^-* ?generated xml file: .*pytest-report\.xml.*\n/m, ''),
};
