/** Marks a result that was not measured here. */
export function Origin({ shipped, stale }: { shipped: boolean; stale: boolean }) {
  if (!shipped) return null;
  const title = `It came with pkbench, and was not measured here.${stale ? " The sources have changed since." : ""}`;
  return (
    <span className={`badge ${stale ? "warn" : ""}`} title={title}>
      {stale ? "shipped, stale" : "shipped"}
    </span>
  );
}
