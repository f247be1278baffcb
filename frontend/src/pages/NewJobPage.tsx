import { useCatalogue } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { JobForm } from "../form/JobForm";

export function NewJobPage() {
  return (
    <>
      <title>New job · pkbench</title>
      <h1>New job</h1>
      <p className="muted">An empty field takes the value shown in grey.</p>
      <Loaded query={useCatalogue()}>{(catalogue) => <JobForm {...catalogue} />}</Loaded>
    </>
  );
}
