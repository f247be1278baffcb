import type { Manifest, Schemas } from "../api/client";
import { distinct } from "../view";

export interface Paper {
  citation: Schemas["Citation"];
  title: string;
  /** One paper can hold several schemes; the name of any leads to its page. */
  schemes: Manifest[];
}

export function papersOf(catalogue: Manifest[]): Paper[] {
  return distinct(catalogue.map(({ paper }) => paper?.text)).flatMap((text) => {
    const schemes = catalogue.filter(({ paper }) => paper?.text === text);
    const citation = schemes[0]?.paper;
    return citation ? [{ citation, schemes, title: schemes.map(({ title }) => title).join(", ") }] : [];
  });
}
