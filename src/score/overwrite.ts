import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from '../errors.js';

/** The same through a link, or in another letter case. Undefined when nothing is there. */
const identity = (path: string): Promise<string | undefined> =>
  stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}/${ino}`,
    () => undefined,
  );

/** Refuses an output that is one of the inputs, or that a folder of Songsterr parts would take for a part. */
export async function refuseOverwrite(out: string, inputs: readonly string[]): Promise<void> {
  const [file, folder] = await Promise.all([identity(out), identity(dirname(out))]);
  for (const input of inputs) {
    const id = await identity(input);
    if (id && id === file)
      throw new InputError(`${out}: this is an input, and is never overwritten. Choose another --out.`);
    if (id && id === folder && /\.json$/i.test(out)) {
      throw new InputError(`${out}: this is inside the folder of parts being read. Choose another --out.`);
    }
  }
}
