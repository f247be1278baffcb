import { createSearchParams, Link, NavLink, Outlet, useLocation } from "react-router";

import { useHealth } from "../api/queries";
import { useSession, useSignIn } from "../api/session";
import { SignIn } from "../pages/SignInPage";
import { Loaded } from "./Loaded";

function ServiceState() {
  const { data, isError } = useHealth();
  if (isError) return <span className="badge bad">server unreachable</span>;
  if (!data) return null;
  if (!data.broker) return <span className="badge bad">Redis is down</span>;
  if (data.workers === 0) return <span className="badge warn">no worker is alive</span>;
  return (
    <span className="muted">
      {data.workers} {data.workers === 1 ? "worker" : "workers"}, {data.running} running, {data.queued} queued
    </span>
  );
}

function Account() {
  const session = useSession().data;
  const signIn = useSignIn();
  const { pathname, search } = useLocation();
  if (!session?.tokens_required || !session.may_read) return null;
  if (session.name === null)
    return <Link to={`/sign-in?${createSearchParams({ next: pathname + search }).toString()}`}>Sign in</Link>;
  return (
    <span className="muted wrap">
      {session.name}
      {!session.may_submit && " (read only)"} <button onClick={() => signIn.mutate(null)}>Sign out</button>
    </span>
  );
}

export function Layout() {
  const session = useSession();
  return (
    <>
      <header className="top">
        <Link to="/" className="brand">
          pkbench
        </Link>
        <nav>
          <NavLink to="/">Catalogue</NavLink>
          <NavLink to="/new">New job</NavLink>
          <NavLink to="/jobs">Jobs</NavLink>
          <NavLink to="/sweeps">Sweeps</NavLink>
          <NavLink to="/explore">Explore</NavLink>
          <NavLink to="/trends">Trends</NavLink>
          <NavLink to="/papers">Papers</NavLink>
          <NavLink to="/workers">Workers</NavLink>
          <a href="/docs">API</a>
        </nav>
        <ServiceState />
        <Account />
      </header>
      <main>
        <Loaded query={session}>{({ may_read: mayRead }) => (mayRead ? <Outlet /> : <SignIn />)}</Loaded>
      </main>
    </>
  );
}
