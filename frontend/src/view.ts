import { useSearchParams } from "react-router";

/** A page's state, which lives in its query string. An empty value is the default. */
export function useView() {
  const [search, setSearch] = useSearchParams();
  return {
    get: (name: string) => search.get(name) ?? "",
    set: (values: Record<string, string>) => {
      const next = new URLSearchParams(search);
      for (const [name, value] of Object.entries(values)) {
        if (value) next.set(name, value);
        else next.delete(name);
      }
      setSearch(next, { replace: true });
    },
  };
}

export function distinct<T>(items: T[]): T[] {
  return [...new Set(items)];
}
