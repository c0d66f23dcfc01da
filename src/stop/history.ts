// What the hook takes from a session's transcript. One that cannot be read says nothing.
import { sha256 } from '../files.js';
import { type Fields, isFile, textOf } from '../hosts/read.js';
import { isReharmRefusal } from '../hosts/refusal.js';
import { assistantText, contentText, isPersonsPrompt, readRecords, userContent } from '../hosts/transcript.js';

export interface History {
  /** Tells the last prompt by a person from every other. */
  readonly prompt?: string;
  /** Reharm's refusals since that prompt. */
  readonly refusals: number;
}

async function visitRecords(
  file: string | undefined,
  wanted: (line: Buffer) => boolean,
  visit: (record: Fields, offset: number) => void,
): Promise<void> {
  if (file && isFile(file)) await readRecords(file, wanted, visit).catch(() => {});
}

export async function readHistory(transcript: string | undefined): Promise<History> {
  const inUsersRole = (line: Buffer): boolean =>
    !line.includes('"tool_use_id":') &&
    ['"user', '"UserMessage"', '"queued_command"'].some((mark) => line.includes(mark));
  let history: History = { refusals: 0 };
  await visitRecords(transcript, inUsersRole, (record, offset) => {
    if (isPersonsPrompt(record)) {
      history = { prompt: textOf(record.uuid) || sha256(`${offset} ${JSON.stringify(record)}`), refusals: 0 };
    } else if (isReharmRefusal(contentText(userContent(record))) && !record.isCompactSummary) {
      history = { ...history, refusals: history.refusals + 1 };
    }
  });
  return history;
}

/** For hosts that do not send the last message on stdin. */
export async function lastAssistantText(transcript: string | undefined): Promise<string> {
  let last = '';
  await visitRecords(
    transcript,
    (line) => line.includes('"assistant"'),
    (record) => {
      last = assistantText(record) || last;
    },
  );
  return last;
}
