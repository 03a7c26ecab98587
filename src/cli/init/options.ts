import { Option, type Command } from 'commander';
import { FORGE_KINDS, TRACKER_KINDS } from '../../app/init/options.ts';

/** There is no flag for a token: it would stay in the shell's history. */
export function withInitOptions(command: Command): Command {
  return command
    .option(
      '--repo <location>',
      'a checkout, bare repository or clone URL (default: the checkout you are in)',
    )
    .option(
      '--base <branch>',
      "the branch that pull requests go into (default: the repository's default branch)",
    )
    .option('--lane <name>', "the label that routes tickets here (default: the repository's name)")
    .option('--test <line>', 'the command that runs the tests')
    .option('--setup <line>', 'the command that installs dependencies; "" for none')
    .option('--build <line>', 'the command that builds; "" for none')
    .option('--lint <line>', 'the command that lints; "" for none')
    .addOption(
      new Option(
        '--tracker <kind>',
        "where tickets come from (default: Jira if it is set up, else the repository's issues)",
      ).choices(TRACKER_KINDS),
    )
    .option('--jira-url <url>', 'the Jira site (default: JIRA_URL). The token is read from JIRA_API_TOKEN')
    .option('--jira-email <address>', "on Jira Cloud, the token's account (default: JIRA_EMAIL)")
    .option('--project <key>', 'the Jira project, such as PAY (default: JIRA_PROJECT)')
    .option('--jql <query>', "which tickets to work on (default: all of the project's)")
    .addOption(
      new Option(
        '--mode <mode>',
        'how Jira shows the stage (default: statuses, if the project has them all)',
      ).choices(['statuses', 'labels']),
    )
    .addOption(
      new Option(
        '--forge <kind>',
        "where pull requests open (default: detected from the remote's host)",
      ).choices(FORGE_KINDS),
    )
    .option('--forge-url <url>', "the forge's address (default: detected from the remote's host)")
    .option(
      '--forge-repo <name>',
      "the repository's name, such as acme/api (default: read from the remote's URL)",
    )
    .option('--agent <kind>', 'claude, codex, gemini or opencode (default: the first on PATH)')
    .addOption(
      new Option(
        '--agent-command <words...>',
        'a program of your own as the agent, and its arguments',
      ).conflicts('agent'),
    )
    .option('--state-dir <folder>', 'where to keep state (default: a folder under ~/.local/state/lanekeeper)')
    .option('--force', 'replace an existing config');
}
