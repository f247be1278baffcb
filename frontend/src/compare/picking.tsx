import { Link } from "react-router";

import { useCatalogue, useResults } from "../api/queries";
import type { Column } from "../components/Table";
import { distinct, useView } from "../view";
import "./compare.css";
import { letterOf, namesOf } from "./names";

export const MAX_COMPARED = 8;

export function useIds(name: string): string[] {
  return distinct(useView().get(name).split(",").filter(Boolean));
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

function Picked({ ids }: { ids: string[] }) {
  const { set } = useView();
  const schemes = useCatalogue().data?.schemes ?? [];
  const points = useResults({ id: ids }, null).data?.points ?? [];
  const found = ids.flatMap((id) => points.find((point) => point.id === id) ?? []);
  const names =
    found.length === ids.length ? namesOf(found, schemes) : ids.map((id, i) => `${letterOf(i)}: job ${id.slice(0, 8)}`);
  const subjects = distinct(found.map(({ scheme, operation }) => `${scheme} ${operation}`));
  return (
    <div className="links picks" role="group" aria-label="Picked jobs">
      <span className="muted">Picked{subjects.length === 1 && ` of ${subjects.join()}`}</span>
      {ids.map((id, i) => (
        <span key={id} className="pick">
          {names[i]} {i === 0 && <span className="muted">(the baseline)</span>}
          <button
            className="plain"
            aria-label={`Drop ${names[i] ?? id}`}
            onClick={() => set({ picked: ids.filter((each) => each !== id).join() })}
          >
            ×
          </button>
        </span>
      ))}
      {ids.length < 2 ? (
        <span className="muted">Pick another to compare them.</span>
      ) : (
        <Link to={`/compare?jobs=${ids.map(encodeURIComponent).join()}`}>Compare {ids.length} jobs</Link>
      )}
      <button onClick={() => set({ picked: "" })}>Clear the picks</button>
    </div>
  );
}

/** Every pick is named, since a filter or the pager may have taken its row away. */
export function Picks() {
  const ids = useIds("picked");
  return ids.length > 0 && <Picked ids={ids} />;
}

export function CompareLink() {
  if (useIds("picked").length > 0) return <Picks />;
  return <p className="links picks muted">Pick 2 to {MAX_COMPARED} jobs to compare them.</p>;
}
