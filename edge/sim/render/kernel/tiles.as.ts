// Draws each tile from its list of triangles, four pixels at a time, with a z-buffer that fits in cache.
import { clamp4, fourFrom, frame, round4, TILE, Tile, tileAt } from "./frame.as";
import {
  forgetTriangles,
  LIGHT_TIMES_NEARNESS,
  linkAt,
  NEARNESS,
  Ramp,
  SAMPLE_REACH,
  Triangle,
  tileCenter,
} from "./triangles.as";

/** Four pixels of a tile hold, for each of four samples, a vector of nearness and one of colour. */
const SAMPLE_BYTES = 32;
const GROUP_BYTES = 4 * SAMPLE_BYTES;
const samples = memory.data((TILE * TILE * GROUP_BYTES) / 4, 16);
/** For each sample, what the three edges and nearness gain from the pixel's centre. */
const gains = memory.data(4 * 64, 16);

const BACKGROUND = 0x3c3632;

function groupAt(x: i32, y: i32): usize {
  return samples + ((y * TILE + x) >> 2) * GROUP_BYTES;
}

/** Draws the meshes added since the last call, leaving alone each tile whose triangles are as they were. */
export function drawTiles(): void {
  for (let row = 0; row < frame.rows; row++) {
    for (let column = 0; column < frame.columns; column++) {
      const tile = tileAt(column, row);
      // With none that moved, these triangles were all here before. Equal counts mean that none left.
      tile.changed = tile.moved || tile.count !== tile.drawnCount;
      if (tile.changed) drawTile(tile, column, row);
      tile.drawnCount = tile.count;
      tile.first = tile.count = 0;
      tile.cover = 0;
      tile.moved = false;
    }
  }
  forgetTriangles();
}

function drawTile(tile: Tile, column: i32, row: i32): void {
  const left = column * TILE;
  const top = row * TILE;
  const cover = changetype<Triangle>(tile.cover);
  if (tile.cover) fill(cover, left, top);
  else clear(left, top);

  let plain = true;
  for (let next = tile.first; next; next = linkAt(next).next) {
    const triangle = linkAt(next).triangle;
    if (tile.cover && (triangle === cover || hides(cover, triangle, tileCenter(column), tileCenter(row)))) {
      continue;
    }
    if (plain && frame.colored) scatter(tile, left, top);
    plain = false;
    if (frame.colored) drawSamples(triangle, left, top);
    else drawCenters(triangle, left, top);
  }
  if (!plain && frame.colored) gather(left, top);
  tile.sole = plain && tile.cover ? changetype<usize>(cover.face) : 0;
}

function hides(cover: Triangle, triangle: Triangle, u: f64, v: f64): bool {
  const front = cover.ramp(NEARNESS);
  const back = triangle.ramp(NEARNESS);
  if (triangle.nearest < front.at(u, v) - front.spread()) return true;
  const spread = (abs(front.perU - back.perU) + abs(front.perV - back.perV)) * (TILE / 2);
  return front.at(u, v) - back.at(u, v) > spread;
}

/** A ramp at four pixels of a row. Starting from the tile's corner in f64 keeps f32 exact enough. */
function rampAt(ramp: Ramp, left: i32, y: i32, xs: v128): v128 {
  return f32x4.add(f32x4.splat(<f32>ramp.at(left, y)), f32x4.mul(f32x4.splat(<f32>ramp.perU), xs));
}

function downward(ramp: Ramp): v128 {
  return f32x4.splat(<f32>ramp.perV);
}

function channel(light: v128, level: f32): v128 {
  return round4(f32x4.pmin(f32x4.mul(light, f32x4.splat(level)), f32x4.splat(255)));
}

function shade(triangle: Triangle, lit: v128, nearness: v128): v128 {
  const light = clamp4(
    f32x4.div(lit, nearness),
    f32x4.splat(triangle.dimmest),
    f32x4.splat(triangle.brightest),
  );
  const red = channel(light, triangle.red);
  const green = channel(light, triangle.green);
  const blue = channel(light, triangle.blue);
  return v128.or(red, v128.or(i32x4.shl(green, 8), i32x4.shl(blue, 16)));
}

function clear(left: i32, top: i32): void {
  for (let y = 0; y < TILE; y++) {
    for (let x = 0; x < TILE; x += 4) {
      const offset = (top + y) * frame.pitch + (left + x) * 4;
      v128.store(frame.nearness + offset, f32x4.splat(0));
      if (frame.colored) v128.store(frame.colors + offset, i32x4.splat(BACKGROUND));
    }
  }
}

/** Draws a triangle that fills the tile straight into the frame, with no tests. */
function fill(triangle: Triangle, left: i32, top: i32): void {
  const pitch = frame.pitch;
  const nearnessStep = downward(triangle.ramp(NEARNESS));
  const litStep = downward(triangle.ramp(LIGHT_TIMES_NEARNESS));
  const flat = triangle.dimmest === triangle.brightest;
  for (let x = 0; x < TILE; x += 4) {
    const offset = top * pitch + (left + x) * 4;
    const start = rampAt(triangle.ramp(NEARNESS), left, top, fourFrom(x));
    let nearness = start;
    for (let y = 0, to = frame.nearness + offset; y < TILE; y++, to += pitch) {
      v128.store(to, nearness);
      nearness = f32x4.add(nearness, nearnessStep);
    }
    if (!frame.colored) continue;
    let lit = rampAt(triangle.ramp(LIGHT_TIMES_NEARNESS), left, top, fourFrom(x));
    nearness = start;
    let color = f32x4.splat(0);
    for (let y = 0, to = frame.colors + offset; y < TILE; y++, to += pitch) {
      if (y === 0 || !flat) color = shade(triangle, lit, nearness);
      v128.store(to, color);
      nearness = f32x4.add(nearness, nearnessStep);
      lit = f32x4.add(lit, litStep);
    }
  }
}

/** All ones in the lanes where a sample is inside the triangle and the nearest so far. */
function wins(a: v128, b: v128, c: v128, nearness: v128, held: v128, nearest: v128): v128 {
  const outside = i32x4.shr_s(v128.or(a, v128.or(b, c)), 31);
  return v128.andnot(v128.and(f32x4.gt(nearness, held), f32x4.le(nearness, nearest)), outside);
}

function drawCenters(triangle: Triangle, left: i32, top: i32): void {
  const pitch = frame.pitch;
  const firstRow = max(triangle.top, top);
  const lastRow = min(triangle.bottom, top + TILE - 1);
  const nearest = f32x4.splat(triangle.nearest);
  const aStep = downward(triangle.ramp(0));
  const bStep = downward(triangle.ramp(1));
  const cStep = downward(triangle.ramp(2));
  const nearnessStep = downward(triangle.ramp(NEARNESS));
  const lastColumn = min(triangle.right - left, TILE - 1);
  let x = max(triangle.left - left, 0) & ~3;
  do {
    const xs = fourFrom(x);
    let a = rampAt(triangle.ramp(0), left, firstRow, xs);
    let b = rampAt(triangle.ramp(1), left, firstRow, xs);
    let c = rampAt(triangle.ramp(2), left, firstRow, xs);
    let nearness = rampAt(triangle.ramp(NEARNESS), left, firstRow, xs);
    let to = frame.nearness + firstRow * pitch + (left + x) * 4;
    let y = firstRow;
    do {
      const held = v128.load(to);
      v128.store(to, v128.bitselect(nearness, held, wins(a, b, c, nearness, held, nearest)));
      a = f32x4.add(a, aStep);
      b = f32x4.add(b, bStep);
      c = f32x4.add(c, cStep);
      nearness = f32x4.add(nearness, nearnessStep);
      to += pitch;
    } while (++y <= lastRow);
    x += 4;
  } while (x <= lastColumn);
}

/** The usual rotated grid: no two samples share a row or a column, and their mean is the centre. */
function storeGains(ramp: Ramp, index: i32): void {
  const first = <f32>(SAMPLE_REACH * (ramp.perU / 3 + ramp.perV));
  const second = <f32>(SAMPLE_REACH * (ramp.perU - ramp.perV / 3));
  v128.store(gains + index * 16, f32x4.splat(first), 0);
  v128.store(gains + index * 16, f32x4.splat(-first), 64);
  v128.store(gains + index * 16, f32x4.splat(second), 128);
  v128.store(gains + index * 16, f32x4.splat(-second), 192);
}

/** An edge's ramp, raised so that it is negative only where every sample of a pixel is outside. */
function slack(ramp: Ramp): v128 {
  return f32x4.splat(<f32>(ramp.spread() / TILE));
}

/** Shades once a pixel and tests each of its samples. */
function drawSamples(triangle: Triangle, left: i32, top: i32): void {
  const firstRow = max(triangle.top, top);
  const lastRow = min(triangle.bottom, top + TILE - 1);
  const nearest = f32x4.splat(triangle.nearest);
  for (let i = 0; i <= NEARNESS; i++) storeGains(triangle.ramp(i), i);
  const aSlack = slack(triangle.ramp(0));
  const bSlack = slack(triangle.ramp(1));
  const cSlack = slack(triangle.ramp(2));
  const aStep = downward(triangle.ramp(0));
  const bStep = downward(triangle.ramp(1));
  const cStep = downward(triangle.ramp(2));
  const nearnessStep = downward(triangle.ramp(NEARNESS));
  const litStep = downward(triangle.ramp(LIGHT_TIMES_NEARNESS));
  // Whatever it is given, a flat triangle's light is clamped to one value.
  const flat = triangle.dimmest === triangle.brightest;
  let color = shade(triangle, nearest, nearest);
  const lastColumn = min(triangle.right - left, TILE - 1);
  let x = max(triangle.left - left, 0) & ~3;
  do {
    const xs = fourFrom(x);
    let a = rampAt(triangle.ramp(0), left, firstRow, xs);
    let b = rampAt(triangle.ramp(1), left, firstRow, xs);
    let c = rampAt(triangle.ramp(2), left, firstRow, xs);
    let nearness = rampAt(triangle.ramp(NEARNESS), left, firstRow, xs);
    let lit = rampAt(triangle.ramp(LIGHT_TIMES_NEARNESS), left, firstRow, xs);
    let y = firstRow;
    do {
      const missed = v128.or(f32x4.add(a, aSlack), v128.or(f32x4.add(b, bSlack), f32x4.add(c, cSlack)));
      if (i32x4.bitmask(missed) !== 15) {
        if (!flat) color = shade(triangle, lit, nearness);
        const group = groupAt(x, y - top);
        drawSample(group, 0, a, b, c, nearness, nearest, color);
        drawSample(group, 1, a, b, c, nearness, nearest, color);
        drawSample(group, 2, a, b, c, nearness, nearest, color);
        drawSample(group, 3, a, b, c, nearness, nearest, color);
      }
      a = f32x4.add(a, aStep);
      b = f32x4.add(b, bStep);
      c = f32x4.add(c, cStep);
      nearness = f32x4.add(nearness, nearnessStep);
      lit = f32x4.add(lit, litStep);
    } while (++y <= lastRow);
    x += 4;
  } while (x <= lastColumn);
}

function drawSample(
  group: usize,
  index: i32,
  a: v128,
  b: v128,
  c: v128,
  w: v128,
  nearest: v128,
  color: v128,
): void {
  const sample = group + index * SAMPLE_BYTES;
  const gain = gains + index * 64;
  const nearness = f32x4.add(w, v128.load(gain, 48));
  const held = v128.load(sample);
  const won = wins(
    f32x4.add(a, v128.load(gain, 0)),
    f32x4.add(b, v128.load(gain, 16)),
    f32x4.add(c, v128.load(gain, 32)),
    nearness,
    held,
    nearest,
  );
  v128.store(sample, v128.bitselect(nearness, held, won));
  v128.store(sample, v128.bitselect(color, v128.load(sample, 16), won), 16);
}

/** Spreads what is in the frame, the cover or nothing, over the samples. */
function scatter(tile: Tile, left: i32, top: i32): void {
  if (tile.cover) storeGains(changetype<Triangle>(tile.cover).ramp(NEARNESS), NEARNESS);
  else memory.fill(gains, 0, 4 * 64);
  for (let y = 0; y < TILE; y++) {
    for (let x = 0; x < TILE; x += 4) {
      const offset = (top + y) * frame.pitch + (left + x) * 4;
      const nearness = v128.load(frame.nearness + offset);
      const color = v128.load(frame.colors + offset);
      for (let i = 0; i < 4; i++) {
        v128.store(groupAt(x, y) + i * SAMPLE_BYTES, f32x4.add(nearness, v128.load(gains + i * 64, 48)));
        v128.store(groupAt(x, y) + i * SAMPLE_BYTES, color, 16);
      }
    }
  }
}

/** Averages each pixel's samples into the frame. */
function gather(left: i32, top: i32): void {
  for (let y = 0; y < TILE; y++) {
    for (let x = 0; x < TILE; x += 4) {
      const group = groupAt(x, y);
      const offset = (top + y) * frame.pitch + (left + x) * 4;
      const sum = f32x4.add(
        f32x4.add(v128.load(group, 0), v128.load(group, 32)),
        f32x4.add(v128.load(group, 64), v128.load(group, 96)),
      );
      const color = i8x16.avgr_u(
        i8x16.avgr_u(v128.load(group, 16), v128.load(group, 48)),
        i8x16.avgr_u(v128.load(group, 80), v128.load(group, 112)),
      );
      v128.store(frame.nearness + offset, f32x4.mul(sum, f32x4.splat(0.25)));
      v128.store(frame.colors + offset, color);
    }
  }
}
