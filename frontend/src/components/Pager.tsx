import { figure } from "../format";
import { useView } from "../view";

export function usePage(size: number) {
  const page = Math.min(1e6, Math.max(1, Number.parseInt(useView().get("page")) || 1));
  return { page, limit: size, offset: (page - 1) * size };
}

export function Pager({ size, total }: { size: number; total: number }) {
  const { set } = useView();
  const { page } = usePage(size);
  return (
    <div className="row">
      <button disabled={page === 1} onClick={() => set({ page: String(page - 1) })}>
        Previous
      </button>
      <button disabled={page * size >= total} onClick={() => set({ page: String(page + 1) })}>
        Next
      </button>
      <span className="muted">
        {figure(total)} in all; page {page} of {Math.ceil(total / size)}
      </span>
    </div>
  );
}
