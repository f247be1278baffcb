/** Where a plot's text goes, so that none of it collides. Widths are estimated, as the saved file's font may differ. */

import { scaleLinear } from "d3-scale";

export const LINE = 15;
const CHARACTER = 7.4;
const GAP = 8;

export function widthOf(text: string): number {
  return CHARACTER * text.length;
}

export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(`${last} ${word}`) <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** Lists of ticks for an axis, from the densest to the sparsest. */
export function tickChoices([least, most]: [number, number], log: boolean, count: number): number[][] {
  const counts = Array.from({ length: Math.ceil(count) }, (_, i) => Math.ceil(count) - i);
  const even = counts.map((each) => scaleLinear([least, most], [0, 1]).ticks(each));
  if (!log || most < 4 * least) return even;
  const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const powers = Array.from({ length: high - low + 1 }, (_, i) => low + i);
  const round = (digits: number[], step: number) =>
    powers
      .filter((power) => power % step === 0)
      .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
      .filter((tick) => tick >= least && tick <= most);
  return [round([1, 2, 5], 1), round([1, 3], 1), ...[1, 2, 3, 4, 6].map((step) => round([1], step))];
}

/** The densest list in which each tick has the room that it needs along the axis. */
export function roomyTicks(
  choices: number[][],
  at: (tick: number) => number,
  room: (tick: number) => number,
): number[] {
  const apart = (a: number, b: number) => Math.abs(at(a) - at(b)) >= (room(a) + room(b)) / 2 + GAP;
  const usable = choices.filter((ticks) => ticks.length > 0);
  const fitting = usable.find((ticks) => ticks.every((tick, i) => i === 0 || apart(tick, ticks[i - 1] ?? tick)));
  return fitting ?? usable.at(-1)?.slice(0, 1) ?? [];
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Label {
  x: number;
  y: number;
  text: string;
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function distance(box: Box, { x, y }: Label): number {
  return Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
}

/** For each label a box that is clear of earlier ones and nearest to its own point; or none, if there is no room. */
export function placeLabels(labels: Label[], frame: Box): (Box | undefined)[] {
  const taken = labels.map(({ x, y }): Box => ({ left: x - 5, right: x + 5, top: y - 5, bottom: y + 5 }));
  return labels.map((label) => {
    const { x, y, text } = label;
    const others = labels.filter((other) => Math.hypot(other.x - x, other.y - y) > GAP);
    if (!text) return undefined;
    const width = widthOf(text);
    const [after, before] = [x + GAP, x - GAP - width];
    const [above, below, level] = [y - LINE - 1, y + 1, y - LINE / 2];
    const centred = Math.min(Math.max(x - width / 2, frame.left), frame.right - width);
    const corners: [number, number][] = [
      [after, above],
      [before, below],
      [after, below],
      [before, above],
      [after, level],
      [before, level],
      [centred, above - 5],
      [centred, below + 5],
    ];
    const box = corners
      .map(([left, top]): Box => ({ left, top, right: left + width, bottom: top + LINE }))
      .filter((each) => each.left >= frame.left && each.right <= frame.right)
      .filter((each) => each.top >= frame.top && each.bottom <= frame.bottom)
      .filter((each) => !taken.some((other) => overlap(each, other)))
      .find((each) => others.every((other) => distance(each, other) > distance(each, label) + 2));
    if (box) taken.push(box);
    return box;
  });
}
