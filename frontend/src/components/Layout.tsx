import { Link, NavLink, Outlet } from "react-router";

import { useHealth } from "../api/queries";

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

export function Layout() {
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
          <NavLink to="/papers">Papers</NavLink>
          <a href="/docs">API</a>
        </nav>
        <ServiceState />
      </header>
      <main>
        <Outlet />
      </main>
    </>
  );
}
