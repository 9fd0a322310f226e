import type { Image } from "@cellwright/protocol/tools/results";

/** The digits, then the capitals: five rows of three dots each, one octal digit a row. */
const glyphs = [
  "75557 26227 71747 71717 55711 74717 74757 71111 75757 75717",
  "25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755",
  "65555 25552 65644 25563 65655 34216 72222 55557 55552 55775 55255 55222 71247",
].flatMap((line) => line.split(" "));

interface Mark {
  pixel: readonly [u: number, v: number];
  /** A number, or capital letters. */
  label: number | string;
}

/** A copy of the image with a labelled disc on each pixel: black on yellow, with a black rim. */
export function drawMarks(
  { width, height, data: source }: Image<Uint8Array>,
  marks: readonly Mark[],
  radius: number,
): Image<Uint8Array> {
  const data = new Uint8Array(source);
  for (const { pixel, label } of marks) {
    const [u, v] = [Math.round(pixel[0]), Math.round(pixel[1])];
    const isInked = lettering(String(label), radius);
    for (let y = Math.max(0, v - radius); y <= Math.min(height - 1, v + radius); y++) {
      for (let x = Math.max(0, u - radius); x <= Math.min(width - 1, u + radius); x++) {
        const out = Math.hypot(x - u, y - v);
        if (out > radius) continue;
        data.set(
          out > radius - 1.5 || isInked(x - u, y - v) ? [0, 0, 0] : [255, 230, 0],
          3 * (y * width + x),
        );
      }
    }
  }
  return { width, height, data };
}

/** Whether a pixel, from the disc's middle, is part of the text. */
function lettering(text: string, radius: number) {
  const columns = 4 * text.length - 1;
  const dot = Math.max(1, Math.floor((2 * (radius - 2)) / Math.hypot(columns, 5)));
  return (x: number, y: number) => {
    const [column, row] = [Math.floor(x / dot + columns / 2), Math.floor(y / dot + 2.5)];
    const dots = glyphs[Number.parseInt(text.charAt(Math.floor(column / 4)), 36)]?.[row];
    return dots !== undefined && (Number(dots) & (4 >> (column % 4))) > 0;
  };
}
