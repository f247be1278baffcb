import { scaleLog } from "d3-scale";
import { expect, test } from "vitest";

import { figure } from "../format";
import { placeLabels, roomyTicks, tickChoices, widthOf, wrapped } from "./layout";

const DOMAINS: [number, number][] = [
  [3600, 7000],
  [110, 60_000],
  [0.02, 200_000],
  [400_000, 5_000_000],
  [2e-6, 900],
];

test.each(DOMAINS.flatMap((domain) => [250, 600, 1100].map((width) => [domain, width] as const)))(
  "logarithmic ticks over %j do not collide in %i pixels",
  (domain, width) => {
    const scale = scaleLog(domain, [0, width]);
    const ticks = roomyTicks(tickChoices(domain, true, width / 80), scale, (tick) => widthOf(figure(tick)));
    expect(ticks.length).toBeGreaterThanOrEqual(2);
    const edges = ticks.flatMap((tick) => [-0.5, 0.5].map((side) => scale(tick) + side * widthOf(figure(tick))));
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
  },
);

test("labels of points in one place go to different sides, until there is no room", () => {
  const frame = { left: 0, top: 0, right: 400, bottom: 300 };
  const boxes = placeLabels(
    Array.from({ length: 9 }, () => ({ x: 200, y: 150, text: "digit=3" })),
    frame,
  );
  expect(new Set(boxes.slice(0, 4).map((box) => JSON.stringify(box))).size).toBe(4);
  expect(boxes.at(-1)).toBeUndefined();
});

test("a label at the edge stays in the frame", () => {
  const [box] = placeLabels([{ x: 395, y: 3, text: "columns=20" }], { left: 0, top: 0, right: 400, bottom: 300 });
  expect(box?.right).toBeLessThan(395);
  expect(box?.top).toBeGreaterThan(3);
});

test("a label is not set where it would pass for a neighbour's", () => {
  const neighbour = { x: 240, y: 157, text: "" };
  const [box] = placeLabels([{ x: 200, y: 150, text: "digit=3" }, neighbour], {
    left: 0,
    top: 0,
    right: 400,
    bottom: 300,
  });
  expect(box?.right).toBeLessThan(200);
});

test("text wraps at spaces", () => {
  expect(wrapped("one two three", widthOf("one two"))).toEqual(["one two", "three"]);
});
