/** Reads "Only with": NAME=VALUE, or several with commas between. Null if it is anything else. */
export function labelFilters(text: string): string[] | null {
  if (!text.trim()) return [];
  const filters = text.split(/,(?=[^,=]+=)/).map((each) => each.trim());
  return filters.every((each) => /^[^=,]+=./.test(each)) ? filters : null;
}
