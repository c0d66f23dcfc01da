// The connection that `batch --redis` and `worker` share.
import { Redis } from 'ioredis';
import { InputError } from '../errors.js';

export const QUEUE_NAME = 'reharm';
const CONNECT_SECONDS = 10;

export type Notify = (notice: string) => void;

/** Fails at once when the server is not there. A connection that is lost later is tried again for as long as it takes. */
export async function connect(url: string, notify: Notify): Promise<Redis> {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (!address?.hostname || !/^rediss?:$/.test(address.protocol))
    throw new InputError('--redis: expected a URL such as redis://127.0.0.1:6379.');
  // The URL may hold a password, so messages give only the host.
  const server = `Redis at ${address.host}`;
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer in ${CONNECT_SECONDS} s`)), CONNECT_SECONDS * 1000);
      redis.on('error', reject).connect().then(resolve, reject);
    });
  } catch (error) {
    redis.disconnect();
    const { message, code } = error as NodeJS.ErrnoException;
    throw new InputError(`${server} cannot be used: ${(message || code || 'no connection').replace(/\.$/, '')}.`);
  } finally {
    clearTimeout(timer);
  }

  let lost = false;
  redis.on('reconnecting', () => {
    if (!lost) notify(`Lost ${server}. Trying again until it is back.`);
    lost = true;
  });
  redis.on('ready', () => {
    lost = false;
  });
  return redis;
}
