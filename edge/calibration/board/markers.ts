/** OpenCV's DICT_4X4_50. Each code is 16 cells, row by row from the top left and the highest bit; 1 is white. */
const codes = [
  0xb532, 0x0f9a, 0x332d, 0x9946, 0x549e, 0x79cd, 0x9e2e, 0xc4f2, 0xfeda, 0xcf56, 0xf991, 0x11a7, 0x0eb7,
  0x2a0f, 0x24b1, 0x263e, 0x4665, 0x6600, 0x6c5e, 0x76af, 0x868b, 0xb02b, 0xccd5, 0xdd82, 0xfe47, 0x9471,
  0xace4, 0xa554, 0x2123, 0x346f, 0x4415, 0x57b2, 0x9ecf, 0xf0cb, 0x08ae, 0x0929, 0x1875, 0x04ff, 0x0df6,
  0x1c5a, 0x1718, 0x2a28, 0x328c, 0x38b2, 0x24e8, 0x2eeb, 0x2d3f, 0x4b64, 0x502e, 0x5013,
];

/** Cells along a marker's side: four of code, and a black border. */
export const markerCells = 6;

/** A block of cells, counted from the marker's top left. */
interface Block {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A marker's black cells as blocks that do not overlap. Equal runs in neighbouring rows are one block. */
export function blackBlocks(id: number): Block[] {
  const code = (codes[id] as number).toString(2).padStart(16, "0");
  const rows = ["0000", ...(code.match(/..../g) as string[]), "0000"];
  const blocks: Block[] = [];
  for (const [top, row] of rows.entries()) {
    for (const run of `0${row}0`.matchAll(/0+/g)) {
      const [left, width] = [run.index, run[0].length];
      const above = blocks.find((b) => b.left === left && b.width === width && b.top + b.height === top);
      if (above) above.height++;
      else blocks.push({ left, top, width, height: 1 });
    }
  }
  return blocks;
}
