import { Link } from "react-router";

import type { Column } from "../components/Table";
import { useView } from "../view";

export const MAX_COMPARED = 8;

export function useIds(name: string): string[] {
  return useView().get(name).split(",").filter(Boolean);
}

/** A column of boxes, which pick jobs for CompareLink. */
export function usePicking<Row extends { id: string }>(): Column<Row> {
  const { set } = useView();
  const picked = useIds("picked");
  return {
    title: "Pick",
    control: true,
    cell: ({ id }) => (
      <input
        type="checkbox"
        aria-label={`Pick job ${id}`}
        checked={picked.includes(id)}
        disabled={picked.length >= MAX_COMPARED && !picked.includes(id)}
        onChange={({ target }) =>
          set({ picked: (target.checked ? [...picked, id] : picked.filter((each) => each !== id)).join() })
        }
      />
    ),
  };
}

export function CompareLink() {
  const picked = useIds("picked");
  return (
    <p>
      {picked.length < 2 ? (
        <span className="muted">Pick 2 to {MAX_COMPARED} jobs to compare them.</span>
      ) : (
        <Link to={`/compare?jobs=${picked.map(encodeURIComponent).join()}`}>Compare {picked.length} jobs</Link>
      )}
    </p>
  );
}
