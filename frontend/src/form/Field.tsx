import { type ReactNode, useId } from "react";

export interface ControlProps {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

interface Props {
  label: string;
  help?: ReactNode;
  error?: string;
  children: (props: ControlProps) => ReactNode;
}

export function Field({ label, help, error, children }: Props) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-note`, "aria-invalid": error !== undefined })}
      <small id={`${id}-note`} className={error ? "error" : "muted"}>
        {error ?? help}
      </small>
    </div>
  );
}
