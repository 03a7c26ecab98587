import { fullSweep } from './full-sweep.ts';
import { SCENARIOS } from './scenarios.ts';

fullSweep('conversation', SCENARIOS.conversation);
