import { useSession } from "../api/session";

/** Only for those who may submit. */
export function CancelButton({ cancelling, onCancel }: { cancelling: boolean; onCancel: () => void }) {
  if (!useSession().data?.may_submit) return null;
  return (
    <button disabled={cancelling} onClick={onCancel}>
      {cancelling ? "Cancelling…" : "Cancel"}
    </button>
  );
}
