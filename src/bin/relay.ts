// Runs in a sandbox that has no network: `relay.js FOLDER FORWARDS NODE_OPTIONS PROGRAM…` starts the program with a way to the allowed hosts.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { startRelay } from '../adapters/egress/relay.ts';
import { addressIn } from '../basics/hosts.ts';

const [folder = '', forwards = '', nodeOptions = '', program = '', ...args] = process.argv.slice(2);
const cwd = process.cwd();
// The path of a Unix socket may have only about a hundred characters.
process.chdir(folder);
const variables = await startRelay(forwards.split(' ').flatMap((one) => addressIn(one) ?? []));

// The program gets the signal too, and may need the network while it ends.
process.on('SIGTERM', () => undefined);
const env = { ...process.env, ...variables, ...(nodeOptions && { NODE_OPTIONS: nodeOptions }) };
spawn(program, args, { cwd, env, stdio: 'inherit' })
  .on('error', (error) => {
    process.stderr.write(`${error.message}\n`);
    process.exit(127);
  })
  .on('exit', (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
