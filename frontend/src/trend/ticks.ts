import { shortLabel } from "../format";
import { distinct } from "../view";

const MAX_CHARACTERS = 24;

function withoutMiddle(label: string): string {
  const characters = Array.from(label);
  if (characters.length <= MAX_CHARACTERS) return label;
  return `${characters.slice(0, 10).join("")}…${characters.slice(11 - MAX_CHARACTERS).join("")}`;
}

/** Labels for an axis: as short as they can be while none is taken for another. */
export function tickLabels(labels: string[]): string[] {
  const shortenings = [(label: string) => withoutMiddle(shortLabel(label)), shortLabel];
  const fitting = shortenings.find((shorten) => distinct(labels.map(shorten)).length === distinct(labels).length);
  return fitting ? labels.map(fitting) : labels;
}
