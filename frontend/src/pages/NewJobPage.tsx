import { Link, useLocation } from "react-router";

import { useCatalogue } from "../api/queries";
import { useSession } from "../api/session";
import { useUpload } from "../api/uploads";
import { Loaded } from "../components/Loaded";
import type { Catalogue } from "../form/draft";
import { JobForm } from "../form/JobForm";
import { OwnDesign } from "../form/OwnDesign";

/** With an upload, its scheme is the only one on offer. */
function FormFor({ catalogue, digest, sweep }: { catalogue: Catalogue; digest: string | null; sweep: boolean }) {
  const upload = useUpload(digest);
  if (!digest) return <JobForm catalogue={catalogue} sweep={sweep} />;
  return (
    <Loaded query={upload}>
      {({ manifest }) => <JobForm catalogue={{ ...catalogue, schemes: [manifest] }} sweep={sweep} />}
    </Loaded>
  );
}

export function NewJobPage({ sweep = false }: { sweep?: boolean }) {
  const title = sweep ? "New sweep" : "New job";
  const { search } = useLocation();
  return (
    <>
      <title>{`${title} · pkbench`}</title>
      <div className="row">
        <h1 className="grow">{title}</h1>
        {!sweep && <Link to={`/sweeps/new${search}`}>Sweep several values</Link>}
      </div>
      <p className="muted">
        An empty field takes the value shown in grey.
        {sweep &&
          " Any field takes a list such as 1, 2, 4, or a range such as 1..9, 1..9:2 or 1..16*2; a parameter also takes all."}
      </p>
      {useSession().data?.may_submit === false && (
        <p className="notice warn">To run jobs here, sign in with a token that may submit.</p>
      )}
      <OwnDesign />
      <Loaded query={useCatalogue()}>
        {(catalogue) => (
          <FormFor catalogue={catalogue} digest={new URLSearchParams(search).get("upload")} sweep={sweep} />
        )}
      </Loaded>
    </>
  );
}
