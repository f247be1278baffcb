import { Link, useSearchParams } from "react-router";

import { useCatalogue } from "../api/queries";
import { useSession } from "../api/session";
import { useUpload } from "../api/uploads";
import { Loaded } from "../components/Loaded";
import { type Catalogue, readDraft } from "../form/draft";
import { withoutDefaults } from "../form/edits";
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

/** What is only this core's default must not be forced on the others that the sweep will have. */
function SweepLink({ search }: { search: URLSearchParams }) {
  const catalogue = useCatalogue().data;
  const manifest = useUpload(search.get("upload")).data?.manifest;
  const offered = catalogue && (manifest ? { ...catalogue, schemes: [manifest] } : catalogue);
  const kept = offered ? withoutDefaults(search, readDraft(search, offered, false)) : search;
  return <Link to={{ pathname: "/sweeps/new", search: kept.toString() }}>Sweep several values</Link>;
}

export function NewJobPage({ sweep = false }: { sweep?: boolean }) {
  const title = sweep ? "New sweep" : "New job";
  const [search] = useSearchParams();
  return (
    <>
      <title>{`${title} · pkbench`}</title>
      <div className="row">
        <h1 className="grow">{title}</h1>
        {!sweep && <SweepLink search={search} />}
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
        {(catalogue) => <FormFor catalogue={catalogue} digest={search.get("upload")} sweep={sweep} />}
      </Loaded>
    </>
  );
}
