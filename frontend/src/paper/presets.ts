/** Which of our results stands beside a paper's: that of an architecture with all its defaults. */

import type { Device, Manifest, Point, Schemas } from "../api/client";
import { hasArea, isUnchecked } from "../figures/figures";
import { presetsOf } from "../form/draft";

type Names = "scheme" | "operation" | "set" | "architecture" | "device" | "strategy";
export type Preset = Pick<Schemas["JobSpec"], Names | "parameters" | "speed_grade" | "target_mhz">;

/** The defaults that no manifest sets. */
export interface Usual {
  device: Device;
  strategy: string;
}

export function presetsFor(scheme: Manifest, operation: string, set: string, { device, strategy }: Usual): Preset[] {
  const { architectures = {} } = scheme.operations[operation] ?? {};
  return Object.entries(architectures).map(([name, architecture]) => ({
    scheme: scheme.name,
    operation,
    set,
    architecture: name,
    parameters: presetsOf(scheme, set, architecture),
    device: device.name,
    speed_grade: device.default_speed_grade,
    target_mhz: device.default_target_mhz,
    strategy: architecture.strategies[set] ?? strategy,
  }));
}

export interface Measurement {
  preset: Preset;
  result?: Point;
  unfinished?: Point;
}

const USUAL_SEEDS = 3;

/** A shipped result stands for its core under the strategy that it was measured with, even if the default is another. */
function isUsual(point: Point, preset: Preset): boolean {
  const hasSettings = point.speed_grade === preset.speed_grade && point.target_mhz === preset.target_mhz;
  return hasSettings && point.usual_workload === true && (point.shipped || point.strategy === preset.strategy);
}

function seedsOf({ seeds }: Point): number {
  return Math.min(seeds, USUAL_SEEDS);
}

/** The better founded comes first: by its stages, its seeds and its netlist check. Of equals, one measured here. */
function byEvidence(a: Point, b: Point): number {
  const aspects = [
    (point: Point) => (point.fmax_mhz ? seedsOf(point) : 0),
    (point: Point) => Number(hasArea(point)),
    (point: Point) => Number(!isUnchecked(point)),
    (point: Point) => Number(!point.shipped),
  ];
  return aspects.map((of) => of(b) - of(a)).find(Boolean) ?? 0;
}

/** A wrong answer or a design too large is so with any seeds. A router that gave up may have lacked the right one. */
function overturns(failed: Point, passed: Point): boolean {
  if (failed.shipped) return !passed.fmax_mhz;
  const isNewer = passed.shipped || Date.parse(failed.created_at) > Date.parse(passed.created_at);
  const ofTheDesign = failed.failure === "wrong_result" || failed.failure === "does_not_fit";
  return isNewer && (ofTheDesign || !passed.fmax_mhz || seedsOf(failed) >= seedsOf(passed));
}

/** The best founded result, or a later failure. `points` are of the preset's core, the newest first. */
export function measurementOf(preset: Preset, points: Point[]): Measurement {
  const usual = points.filter((point) => isUsual(point, preset));
  const unfinished = usual.find(({ status }) => status === "queued" || status === "running");
  const [passed] = usual.filter(({ status }) => status === "succeeded").sort(byEvidence);
  const failed = usual.find((point) => point.status === "failed" && (!passed || overturns(point, passed)));
  return { preset, result: failed ?? passed, unfinished };
}

/** Running the preset would add nothing to it. */
export function isSettled(result: Point | undefined): boolean {
  return Boolean(result?.fmax_mhz && !result.failure && !result.shipped && seedsOf(result) === USUAL_SEEDS);
}
