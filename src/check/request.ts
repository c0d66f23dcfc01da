export interface CheckRequest {
  readonly score: string;
  /** Files, or folders of stems. */
  readonly audio: readonly string[];
  /** Names as `--lane` takes them. None means all lanes. */
  readonly lanes?: readonly string[];
  /** Recordings of other songs. */
  readonly controls?: readonly string[];
  /** Pairings that overrule the ones made from the files' names. */
  readonly stems?: readonly { readonly lane: string; readonly path: string }[];
  /** Where the song lies in a longer file. The audio outside is not heard, and times still count from the file's start. */
  readonly fromSeconds?: number;
  readonly toSeconds?: number;
  /** Bar lines that a person has fixed. `bar` is in played order. */
  readonly anchors?: readonly Anchor[];
}

export interface Anchor {
  readonly bar: number;
  readonly seconds: number;
}

/** How a check runs. None of this changes its record. */
export interface CheckOptions {
  /** Threads in the pool. By default, one for each core. */
  readonly workers?: number;
  /** Reuses the analysis of unchanged audio. Off by default, and always off where a result grants completion. */
  readonly cache?: boolean;
  readonly onProgress?: (done: number, step: string) => void;
}
