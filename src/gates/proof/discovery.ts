import { isTestFile } from '../../basics/file-kinds.ts';

const TEST_NAME = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$|\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)__tests__\//;
const SHELVED =
  /(^|\/)(\.[^/]+|node_modules|dist|build|venv|fixtures|testdata|_*(disabled|skip(ped)?|ignored?|archived?|attic|old|backup|quarantined?|broken|manual|wip))\//i;

export function isNamedAsTest(path: string): boolean {
  return TEST_NAME.test(path);
}

/** Whether a runner that found a test at `from` can be expected to find it at `to`. */
export function staysDiscovered(from: string, to: string): boolean {
  if (from === to) return true;

  const keeps = (holds: (path: string) => boolean): boolean => !holds(from) || holds(to);
  return [isTestFile, isNamedAsTest, (path: string) => !SHELVED.test(path)].every(keeps);
}
