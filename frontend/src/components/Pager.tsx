import { figure } from "../format";
import { useView } from "../view";

export function usePage(size: number) {
  const page = Math.min(1e6, Math.max(1, Number.parseInt(useView().get("page")) || 1));
  return { page, limit: size, offset: (page - 1) * size };
}

export function Pager({ size, total }: { size: number; total: number }) {
  const { set } = useView();
  const { page } = usePage(size);
  const last = Math.max(1, Math.ceil(total / size));
  const go = (next: number) => set({ page: next === 1 ? "" : String(next) });
  if (page > last)
    return (
      <p className="notice">
        There is no page {page}: the list ends on page {last}.{" "}
        <button onClick={() => go(last)}>Go to page {last}</button>
      </p>
    );
  return (
    <div className="row">
      <button disabled={page === 1} onClick={() => go(page - 1)}>
        Previous
      </button>
      <button disabled={page === last} onClick={() => go(page + 1)}>
        Next
      </button>
      <span className="muted">
        {figure(total)} in all; page {page} of {last}
      </span>
    </div>
  );
}
