import type { ReactNode } from "react";

import type { Choice } from "./draft";

interface Props extends Choice {
  label: string;
  help?: ReactNode;
  onChange: (chosen: string[]) => void;
}

/** A box for each option. The last that is ticked cannot be cleared. */
export function Ticks({ label, help, options, chosen, onChange }: Props) {
  const toggled = (option: string) => options.filter((each) => chosen.includes(each) !== (each === option));
  return (
    <div className="field" role="group" aria-label={label}>
      <span>{label}</span>
      <div className="links">
        {options.map((option) => (
          <label key={option} className="nowrap">
            <input
              type="checkbox"
              checked={chosen.includes(option)}
              onChange={() => toggled(option).length > 0 && onChange(toggled(option))}
            />{" "}
            {option}
          </label>
        ))}
      </div>
      {chosen.length === 1 && <small className="muted">{help}</small>}
    </div>
  );
}
