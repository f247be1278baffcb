import { useId } from "react";

interface Props {
  label: string;
  value: string;
  /** Each is a value, or a value and its text. */
  options: (string | [string, string])[];
  onChange: (value: string) => void;
}

export const ANY: [string, string] = ["", "all"];

export function Select({ label, value, options, onChange }: Props) {
  const id = useId();
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return (
    <span className="choice">
      <label htmlFor={id}>{label}</label>{" "}
      <select id={id} value={value} onChange={(event) => onChange(event.target.value)}>
        {!pairs.some(([option]) => option === value) && <option>{value}</option>}
        {pairs.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </span>
  );
}
