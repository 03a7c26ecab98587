export { loadPlaybook } from '../../src/agents/prompts/playbook.ts';
export { SABOTAGE } from './sabotage.ts';
export { simulate } from './simulate.ts';
