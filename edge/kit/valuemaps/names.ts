import { medianColor } from "../color.ts";
import { nameColor, namesIn, tablePalette } from "../color-names.ts";
import { testContainer } from "../fits/container.ts";
import { fitCylinder } from "../fits/cylinder.ts";
import type { Thing } from "../skills/scene.ts";

const colors = namesIn(tablePalette);
/** From this height in metres, a thing is in the way of a carry. */
const tallFrom = 0.12;
/** Depth noise rounds a small cube's corners, so a cylinder must fit better by this much. */
const rounder = 0.88;

const colorName = ({ cloud }: Thing) => nameColor(medianColor(cloud), tablePalette);

function shapeName({ cloud, box }: Thing): string {
  const [length, width, height] = box.size;
  if (width > height && testContainer(cloud, box).open) return "tray";
  const round = length < 1.4 * width ? fitCylinder(cloud, { axis: [0, 0, 1] }) : undefined;
  return round && round.residual < rounder * box.residual ? "cylinder" : "block";
}

/** Such as "red block", "tall green cylinder" or, for the second of two alike, "gray tray 2". */
export function nameThings(things: readonly Thing[]): string[] {
  const names = things.map(
    (thing) => `${thing.box.size[2] >= tallFrom ? "tall " : ""}${colorName(thing)} ${shapeName(thing)}`,
  );
  return names.map((name, at) => {
    const nth = names.slice(0, at + 1).filter((other) => other === name).length;
    return names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} ${nth}`;
  });
}

const synonyms: [RegExp, string][] = [
  [/\b(cube|brick|box)\b/g, "block"],
  [/\b(can|peg)\b/g, "cylinder"],
  [/\b(bottle|vase|post|pole)\b/g, "tall cylinder"],
  [/\b(bin|bowl|basket|container)\b/g, "tray"],
  [/\bgrey\b/g, "gray"],
];

function traitsOf(text: string) {
  const words = synonyms.reduce((all, each) => all.replace(...each), text.toLowerCase()).split(/\W+/);
  return {
    color: words.find((word) => colors.includes(word)),
    shape: words.find((word) => ["block", "cylinder", "tray", "table"].includes(word)),
    isTall: words.includes("tall"),
  };
}

/** How well a name answers a query; 0 if it cannot be meant. From afar, a small cylinder and a block look alike. */
function fitOf(name: string, query: string): number {
  const [is, wanted] = [traitsOf(name), traitsOf(query)];
  const isSolid = (shape?: string) => shape === "block" || shape === "cylinder";
  const mayBeShape =
    !wanted.shape || is.shape === wanted.shape || (isSolid(is.shape) && isSolid(wanted.shape));
  const mayBe = mayBeShape && (!wanted.color || is.color === wanted.color) && (is.isTall || !wanted.isTall);
  if (!mayBe || !(wanted.color || wanted.shape || wanted.isTall)) return 0;
  return 1 + Number(is.shape === wanted.shape) + 2 * Number(is.isTall === wanted.isTall);
}

/** The one that a few words mean, such as "the red cube". It throws if none fits, or two fit equally. */
export function findNamed<Named extends { name: string }>(objects: readonly Named[], query: string): Named {
  const exact = objects.find(({ name }) => name === query.replace(/^the /, ""));
  if (exact) return exact;
  const best = Math.max(...objects.map(({ name }) => fitOf(name, query)));
  const fitting = objects.filter(({ name }) => best > 0 && fitOf(name, query) === best);
  if (fitting.length === 1) return fitting[0] as Named;
  const list = (some: readonly Named[]) => some.map(({ name }) => name).join(", ");
  throw new Error(
    fitting.length > 1
      ? `"${query}" could be any of: ${list(fitting)}.`
      : `Nothing in view is "${query}". There is: ${list(objects)}.`,
  );
}
