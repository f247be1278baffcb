import { useState } from "react";
import { Navigate, useSearchParams } from "react-router";

import { useSession, useSignIn } from "../api/session";
import { Field } from "../form/Field";

export function SignIn() {
  const [token, setToken] = useState("");
  const signIn = useSignIn();
  return (
    <form
      className="narrow"
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate(token);
      }}
    >
      <title>Sign in · pkbench</title>
      <h1>Sign in</h1>
      <section>
        <Field
          label="Token"
          error={signIn.error?.message}
          help={
            <>
              Whoever runs this server makes one with <code>pkbench token create NAME</code>.
            </>
          }
        >
          {(control) => (
            <input
              {...control}
              type="password"
              autoComplete="current-password"
              required
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          )}
        </Field>
      </section>
      <button className="primary" disabled={signIn.isPending}>
        Sign in
      </button>
    </form>
  );
}

/** For a visitor who may read without a token. It leads back to the page in `next`. */
export function SignInPage() {
  const session = useSession().data;
  const next = useSearchParams()[0].get("next") ?? "";
  const done = session && (session.name !== null || !session.tokens_required);
  return done ? <Navigate replace to={/^\/\w/.test(next) ? next : "/"} /> : <SignIn />;
}
