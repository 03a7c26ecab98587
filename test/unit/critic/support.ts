import { resolve } from 'node:path';
import { loadPlaybook } from '../../../src/agents/prompts/playbook.ts';
import { Brief } from '../../../src/gates/critic/brief.ts';
import { questionFor } from '../../../src/gates/critic/question.ts';
import { UNKNOWN_USAGE } from '../../../src/ports/agent.ts';

export const packaged = resolve(import.meta.dirname, '../../..');
export const playbook = await loadPlaybook({ packaged, promptDirs: [], rubric: null });
export const receipt = { usage: UNKNOWN_USAGE, durationMs: 1, transcript: '' };

export function added(path, text = 'x = 1', more = {}) {
  const lines = text.split('\n');
  return {
    path,
    oldPath: path,
    status: 'added',
    kind: 'text',
    before: null,
    after: text,
    added: lines.map((line, index) => ({ number: index + 1, text: line })),
    removed: [],
    patch: `+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`,
    ...more,
  };
}

export function material(more = {}) {
  return {
    ticket: { key: 'PAY-7', summary: 'Refuse negative refunds', description: 'They credit the shop.' },
    background: [],
    requests: [],
    corrections: [],
    plan: 'Check the amount first.',
    criteria: [{ id: 'AC1', text: 'A negative amount is refused' }],
    changes: [added('src/refund.py', 'if amount < 0: raise ValueError()')],
    commits: [{ id: 'a'.repeat(40), subject: 'Refuse them (PAY-7)', author: 'Lanekeeper', byPerson: false }],
    gates: [{ name: 'test', passed: true, output: '12 passed' }],
    notes: [],
    conventions: [{ name: 'AGENTS.md', text: 'Amounts are in cents.' }],
    previous: null,
    coverage: null,
    ...more,
  };
}

export function graded([correctness, codeQuality, testCoverage, readability] = [4, 3, 2, 1], more = {}) {
  return {
    scores: { correctness, codeQuality, testCoverage, readability },
    criteria: [{ id: 'AC1', met: true, evidence: 'src/refund.py:1' }],
    findings: [],
    ...more,
  };
}

/** Gives the replies in turn and then repeats the last. A reply is text, JSON, a result, or a function of the call. */
export function scripted(...replies) {
  const calls = [];
  async function ask(sent) {
    const brief = Brief.parse(JSON.parse(JSON.stringify(sent)));
    const call = { brief, ...(await questionFor(brief)) };
    const next = replies[Math.min(calls.push(call), replies.length) - 1];
    const reply = typeof next === 'function' ? await next(call) : next;
    if (reply.kind) return { ...receipt, ...reply };
    return { ...receipt, kind: 'answered', text: typeof reply === 'string' ? reply : JSON.stringify(reply) };
  }
  return { ask, calls };
}
