import type { z } from 'zod';
import { code, paragraphs, section, shorten } from '../../basics/markdown.ts';
import type { AuthorAnswer, Reconnaissance, RetrospectiveAnswer } from './answers.ts';

/** A retrospective goes into the prompts of later tickets. */
const RETROSPECTIVE_CHARACTERS = 6000;

export function specificationText({ specification }: AuthorAnswer): string {
  const { problem, requirements, contract, outOfScope, constraints } = specification;
  return paragraphs(
    `### Problem\n\n${problem}`,
    section(
      '### Requirements',
      requirements.map(({ id, text }) => `${id}: ${text}`),
    ),
    `### Contract\n\n${contract}`,
    `### Out of scope\n\n${outOfScope}`,
    section(
      '### Constraints',
      constraints.map(({ id, how }) => `${id}: ${how}`),
    ),
  );
}

/** What reconnaissance or triage found beyond the plan itself. */
export function researchText({ reuse = [], harness, blastRadius = [] }: Partial<Reconnaissance>): string {
  return paragraphs(
    section('To reuse:', reuse),
    harness && `The tests: ${harness}`,
    section('The blast radius, whose behaviour can change without an edit:', blastRadius.map(code)),
  );
}

export function retrospectiveDocument(
  key: string,
  { problem, cause, requirements, followUps }: z.infer<typeof RetrospectiveAnswer>,
): string {
  const parts = [
    `## What went wrong\n\n${problem}`,
    `## Why\n\n${cause}`,
    section('## What must hold from now on', requirements),
    section('## Still to do', followUps),
  ];
  return `${shorten(paragraphs(`# Retrospective specification of ${key}`, ...parts), RETROSPECTIVE_CHARACTERS)}\n`;
}
