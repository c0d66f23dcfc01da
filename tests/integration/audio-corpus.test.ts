import { expect, test } from 'vitest';
import { readMono } from '../support/audio-files.js';
import { needShared } from '../support/needs.js';

test('a FLAC frame header that straddles two chunks of the file loses no frame', async (context) => {
  const { samples } = await readMono(needShared(context, 'corpus/chorales/07/clarinet.flac'));
  expect(samples.length).toBe(718_089);
});
