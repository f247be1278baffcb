import { Link } from "react-router";

export function NotFoundPage() {
  return (
    <>
      <title>Not found · pkbench</title>
      <p className="empty">
        There is no page at this address. Go to the <Link to="/">catalogue</Link>.
      </p>
    </>
  );
}
