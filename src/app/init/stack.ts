import { nodeCommands } from './stack-node.ts';
import { pythonCommands } from './stack-python.ts';
import { treeAt, type Commands, type Stack } from './tree.ts';

const go: Stack = (tree) =>
  tree.has('go.mod')
    ? { setup: 'go mod download', build: 'go build ./...', lint: 'go vet ./...', test: 'go test ./...' }
    : {};

const cargo: Stack = async (tree) => {
  if (!tree.has('Cargo.toml')) return {};
  const manifest = await tree.read('Cargo.toml');
  // Where the top of a workspace is a package too, Cargo tests only that one.
  const isWorkspace = /^\[workspace[\].]/m.test(manifest) && !/^default-members\b/m.test(manifest);
  return {
    setup: 'cargo fetch',
    build: 'cargo build',
    test: `cargo test${isWorkspace ? ' --workspace' : ''}`,
  };
};

const maven: Stack = (tree) => {
  const mvn = tree.has('mvnw') ? './mvnw' : 'mvn';
  return tree.has('pom.xml') ? { build: `${mvn} -B compile`, test: `${mvn} -B test` } : {};
};

const gradle: Stack = (tree) => {
  const program = tree.has('gradlew') ? './gradlew' : 'gradle';
  const found = ['build', 'settings'].some(
    (name) => tree.has(`${name}.gradle`) || tree.has(`${name}.gradle.kts`),
  );
  return found ? { build: `${program} --no-daemon assemble`, test: `${program} --no-daemon test` } : {};
};

const make: Stack = async (tree) => {
  const makefile = await tree.read(['GNUmakefile', 'makefile'].find((name) => tree.has(name)) ?? 'Makefile');
  const targets = [...makefile.matchAll(/^(\w[\w .-]*):(?!:?=)/gm)].flatMap(([, names = '']) =>
    names.split(' '),
  );
  const target = (...names: string[]): string | undefined => {
    const name = names.find((one) => targets.includes(one));
    return name && `make ${name}`;
  };
  // `make install` is left out: it usually installs the product, not its dependencies.
  return {
    setup: target('setup', 'deps'),
    build: target('build'),
    lint: target('lint'),
    test: target('test', 'check'),
  };
};

/** The commands of the first stack that has a way to run tests. */
export async function commandsIn(dir: string): Promise<Commands> {
  const tree = treeAt(dir);
  const found: Commands[] = [];
  for (const stack of [nodeCommands, go, cargo, maven, gradle, pythonCommands, make]) {
    const commands = await stack(tree);
    if (commands.test) return commands;
    found.push(commands);
  }
  return found.find(({ setup }) => setup) ?? {};
}
