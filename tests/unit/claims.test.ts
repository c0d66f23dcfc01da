import { expect, test } from 'vitest';
import { findClaims } from '../../src/gate/claims-find.js';
import { DOES_NOT, SAYS_DONE } from '../support/agent-messages.js';

const claimsIn = (text: string) => findClaims(text).filter((claim) => claim.statesCompletion);
const [A, B] = ['ev-aaaaaaaaaaa1', 'ev-bbbbbbbbbbb2'];

test('finds statements of completion', () => {
  expect(SAYS_DONE.filter((message) => claimsIn(message).length === 0)).toEqual([]);
});

test('lets failures, questions, plans and progress pass', () => {
  expect(DOES_NOT.filter((message) => claimsIn(message).length > 0)).toEqual([]);
});

test.each([
  [`The tab is complete (${A}).`, [[A]]],
  [`Done.\n\nEvidence: \`${A}\``, [[A]]],
  [`The tab is complete: ${A}. All checks pass.`, [[A], [A]]],
  [`Done.\n\n\`\`\`\nsupported  ${A}\n\`\`\``, [[A]]],
  [`The tab is complete (${A}), replacing ${B}.`, [[A]]],
  [`${B} was refuted, so I moved the snare. It is now done; see ${A}.`, [[A]]],
  [`The first check (${B}) failed, but the tab is now complete (${A}).`, [[A]]],
  [`The tab is complete, although ${B} was refuted.`, [[B]]],
  [`${B} was refuted.\n\nThe tab is complete.`, [[]]],
  [`- Creep: done, ${A}\n- Lucky: done`, [[A], []]],
  [`| Creep | complete | ${A} |\n| Lucky | complete | |`, [[A], []]],
  [`s35881 is complete (${A}). s40000 is complete.`, [[A], []]],
  [`The drums are complete (${A}).\n\nThe bass is verified.`, [[A], []]],
  [`Creep is complete (${A}). Lucky is done too.`, [[A], []]],
  [`All done.\n\n- Creep: complete, ${A}\n- Lucky: complete, ${B}`, [[A, B], [A], [B]]],
])('what each claim rests on: %j', (message, cites) => {
  expect(claimsIn(message).map((claim) => claim.cites)).toEqual(cites);
});

test('a claim has the number of its line', () => {
  expect(claimsIn('# Report\r\n\r\nI moved the snare\r\nin bar 3.\r\nThe tab is done.')).toMatchObject([{ line: 5 }]);
});
