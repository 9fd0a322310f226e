import { housePalette, namesIn } from "../color-names.ts";
import { householdThings, mentionsIn, roomKinds } from "./household.ts";

/** One thing that an instruction says will happen on the way. */
export type Cue = { clause: string } & (
  | { kind: "turn"; left: number }
  | { kind: "leave" | "enter"; room: string | undefined }
  | { kind: "thing"; label: string; color: string | undefined }
);

const turns: [RegExp, number][] = [
  [/\b(turn|spin)\w* (\w+ )?a?round\b|\bu-turn|\bbehind you|\bother way|\bturn back/, Math.PI],
  [/\b(bear|veer|slight\w*) (\w+ ){0,2}left\b/, Math.PI / 4],
  [/\b(bear|veer|slight\w*) (\w+ ){0,2}right\b/, -Math.PI / 4],
  [/\bleft\b/, Math.PI / 2],
  [/\bright\b/, -Math.PI / 2],
  [/\b(straight|forwards?|ahead)\b/, 0],
];

const colorNames = namesIn(housePalette);
const vocabulary = [...roomKinds, ...householdThings, ...colorNames];
/** The words after one such as `beside`, for a thing that is not in the vocabulary. */
const nearThing = /\b(?:next to|beside|near|by|at|past|pass|with) (?:the|an?) (.+?)(?: (?:in|on|to|at) |$)/;

function cuesOf(clause: string): Cue[] {
  const named = mentionsIn(clause, vocabulary);
  const room = named.find((name) => roomKinds.includes(name));
  const color = named.find((name) => colorNames.includes(name));
  const phrase = nearThing.exec(clause)?.[1]?.replace(`${color} `, "");
  const isPlace = (words: string) => mentionsIn(words, [...roomKinds, "door", "doorway"]).length > 0;
  const label =
    named.find((name) => householdThings.includes(name)) ?? (phrase && !isPlace(phrase) ? phrase : undefined);
  const cues: Cue[] = [];
  // Beside a thing, left and right are the side that it is on.
  const turn = label ? undefined : turns.find(([pattern]) => pattern.test(clause));
  if (turn) cues.push({ clause, kind: "turn", left: turn[1] });
  if (/\b(exit|leav\w+|out)\b/.test(clause)) cues.push({ clause, kind: "leave", room });
  else if (room) cues.push({ clause, kind: "enter", room });
  if (label) cues.push({ clause, kind: "thing", label, color });
  return cues;
}

/** The cues of an English instruction, in order, by its keywords. */
export function readInstruction(text: string): Cue[] {
  const cues = text
    .toLowerCase()
    .split(/[.,;!]|\b(?:and|then)\b/)
    .flatMap((clause) => cuesOf(clause.trim()));
  // "Enter the bedroom and stop by the bed in the bedroom" enters it once.
  return cues.filter((cue, at) => {
    if (cue.kind !== "enter" || !/\bin the\b/.test(cue.clause)) return true;
    const before = cues.slice(0, at).findLast((earlier) => "room" in earlier);
    return before?.kind !== "enter" || before.room !== cue.room;
  });
}
