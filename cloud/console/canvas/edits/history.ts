interface History<State> {
  past: State[];
  present: State;
  future: State[];
  /** What made the present, and when. */
  burst?: Burst;
}

/** Edits with one key and short pauses between them, such as typing in a file, are undone as one. */
interface Burst {
  key: string;
  at: number;
}

const maxSteps = 200;
const pauseMs = 1000;

export const historyOf = <State>(present: State): History<State> => ({ past: [], present, future: [] });

export function record<State>(history: History<State>, present: State, burst?: Burst): History<State> {
  if (present === history.present) return history;
  const last = history.burst;
  const goesOn = burst && last?.key === burst.key && burst.at - last.at < pauseMs;
  const past = goesOn ? history.past : [...history.past, history.present].slice(-maxSteps);
  return { past, present, future: [], burst };
}

export function undo<State>(history: History<State>): History<State> {
  const { past, present, future } = history;
  const earlier = past.at(-1);
  return earlier === undefined
    ? history
    : { past: past.slice(0, -1), present: earlier, future: [present, ...future] };
}

export function redo<State>(history: History<State>): History<State> {
  const [later, ...future] = history.future;
  return later === undefined ? history : { past: [...history.past, history.present], present: later, future };
}
