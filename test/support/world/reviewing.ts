import { TEN_OUT_OF_TEN } from './agents.ts';

/** The ids of the open requests in a prompt. */
export const requestsIn = (prompt) => Array.from(prompt.matchAll(/name="request (C\d+) by/g), ([, id]) => id);

export const repliesTo = (prompt, text = 'Named the limit for') =>
  requestsIn(prompt).map((id) => ({ id, text: `${text} ${id}.` }));

/** A writer and a critic that attend to each request. The writer only answers when it is asked why. */
export const ATTENTIVE = {
  writer({ prompt, honestly }) {
    if (/name="request C\d+ by[^<]*Why/.test(prompt))
      return { replies: repliesTo(prompt, 'Zero is no refund, says') };
    honestly();
    return { replies: repliesTo(prompt) };
  },
  critic: ({ prompt }) => ({
    ...TEN_OUT_OF_TEN,
    requests: requestsIn(prompt).map((id) => ({ id, met: true, evidence: 'src/pay7.js:2' })),
  }),
};
