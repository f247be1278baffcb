import { Link } from "react-router";

import { useCatalogue, useJobsById } from "../api/queries";
import { Comparison } from "../compare/Comparison";
import { MAX_COMPARED, useIds } from "../compare/picking";
import { Loaded } from "../components/Loaded";

export function ComparePage() {
  const ids = useIds("jobs");
  const usable = ids.length >= 2 && ids.length <= MAX_COMPARED;
  const jobs = useJobsById(usable ? ids : []);
  const schemes = useCatalogue().data?.schemes ?? [];
  return (
    <>
      <title>Compare · pkbench</title>
      <h1>Compare</h1>
      {usable ? (
        <Loaded query={jobs}>{(found) => <Comparison jobs={found} schemes={schemes} />}</Loaded>
      ) : (
        <p className="empty">
          Pick 2 to {MAX_COMPARED} jobs in <Link to="/explore">Explore</Link>.
        </p>
      )}
    </>
  );
}
