import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Route, Routes } from "react-router";

import { ApiError } from "./api/client";
import { SESSION } from "./api/session";
import { Layout } from "./components/Layout";
import { CataloguePage } from "./pages/CataloguePage";
import { ComparePage } from "./pages/ComparePage";
import { ExplorePage } from "./pages/ExplorePage";
import { JobListPage } from "./pages/JobListPage";
import { JobPage } from "./pages/JobPage";
import { NewJobPage } from "./pages/NewJobPage";
import { NotFoundPage } from "./pages/NotFoundPage";
import { PaperListPage, PaperPage } from "./pages/PaperPage";
import { SchemePage } from "./pages/SchemePage";
import { SignInPage } from "./pages/SignInPage";
import { SweepListPage } from "./pages/SweepListPage";
import { SweepPage } from "./pages/SweepPage";
import { TrendPage } from "./pages/TrendPage";
import { WorkersPage } from "./pages/WorkersPage";
import "./style.css";

// An answer from the server is final; only a lost connection is worth another try.
const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error) => {
      // The token has been revoked, or the server has just got its first.
      if (error instanceof ApiError && error.status === 401) void queries.invalidateQueries({ queryKey: SESSION });
    },
  }),
  defaultOptions: { queries: { retry: (count, error) => !(error instanceof ApiError) && count < 2 } },
});

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queries}>
        <BrowserRouter useTransitions={false}>
          <Routes>
            <Route element={<Layout />}>
              <Route index element={<CataloguePage />} />
              <Route path="schemes/:name" element={<SchemePage />} />
              <Route path="new" element={<NewJobPage />} />
              <Route path="jobs" element={<JobListPage />} />
              <Route path="jobs/:id" element={<JobPage />} />
              <Route path="sweeps" element={<SweepListPage />} />
              <Route path="sweeps/new" element={<NewJobPage sweep />} />
              <Route path="sweeps/:id" element={<SweepPage />} />
              <Route path="explore" element={<ExplorePage />} />
              <Route path="compare" element={<ComparePage />} />
              <Route path="papers" element={<PaperListPage />} />
              <Route path="papers/:name" element={<PaperPage />} />
              <Route path="trends" element={<TrendPage />} />
              <Route path="workers" element={<WorkersPage />} />
              <Route path="sign-in" element={<SignInPage />} />
              <Route path="*" element={<NotFoundPage />} />
            </Route>
          </Routes>
        </BrowserRouter>
      </QueryClientProvider>
    </StrictMode>,
  );
}
