/** The kinds of control that the job form is made of. A sweep's take several values. */

import type { ComponentProps, ReactNode } from "react";

import { parameterValue } from "../format";
import { distinct } from "../view";
import { type Draft, PARAMETER, type ParameterField } from "./draft";
import { Field } from "./Field";
import { Ticks } from "./Ticks";

interface Form {
  search: URLSearchParams;
  draft: Draft;
  sweep: boolean;
  change: (name: string, value: string) => void;
  errorOf: (name: string) => string | undefined;
}

export function controlsOf({ search, draft, sweep, change, errorOf }: Form) {
  /** A value that is not on offer is shown too, since it is what the form holds. */
  const select = (label: string, name: string, value: string, options: string[], help?: ReactNode) => (
    <Field key={name} label={label} help={help} error={errorOf(name)}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => change(name, event.target.value)}>
          {distinct([...options, value]).map((option) => (
            <option key={option} disabled={!options.includes(option)}>
              {option}
            </option>
          ))}
        </select>
      )}
    </Field>
  );

  function input(label: string, name: string, help: string, props: ComponentProps<"input">) {
    const value = draft.idle.has(name) ? "" : (search.get(name) ?? "");
    // A number input would hide a list that came with a link.
    const type = sweep || !/^-?\d*\.?\d*(e[-+]?\d+)?$/i.test(value) ? "text" : "number";
    return (
      <Field key={name} label={label} help={help} error={errorOf(name)}>
        {(control) => (
          <input
            type={type}
            {...control}
            {...props}
            value={value}
            onChange={(event) => change(name, event.target.value)}
          />
        )}
      </Field>
    );
  }

  function names(label: string, name: keyof Draft["choices"], help?: ReactNode) {
    const { options, chosen } = draft.choices[name];
    const unknown = draft.unknown.find(({ field }) => field === name);
    if (!sweep) return select(label, name, unknown?.name ?? chosen.join(), options, unknown ? undefined : help);
    const ticked = unknown ? chosen.filter((each) => search.get(name)?.split(",").includes(each)) : chosen;
    return <Ticks {...{ label, help, options }} chosen={ticked} onChange={(next) => change(name, next.join())} />;
  }

  /** A number from a list, which may be too long for ticks. */
  function oneOf(label: string, name: string, preset: string, options: string[], help = "") {
    if (!sweep) return select(label, name, search.get(name) || preset, options, help);
    const listed =
      options.length > 8 ? `${options.length} values, such as ${options.slice(0, 3).join(", ")}` : options.join(", ");
    return input(label, name, `${help} ${listed}.`, { placeholder: preset });
  }

  /** `fixed` is the value that a vector file states, which then applies in place of the set's. */
  function parameterField({ name, parameter, preset: ofSet }: ParameterField, fixed: string | undefined) {
    const key = PARAMETER + name;
    const preset = Number.isInteger(Number(fixed)) ? parameterValue(parameter, Number(fixed)) : ofSet;
    if (parameter.choices) {
      const options = parameter.choices.map((choice) => parameterValue(parameter, choice));
      return oneOf(name, key, preset, options, parameter.help);
    }
    const help = `${parameter.help} ${String(parameter.min)} to ${String(parameter.max)}.`;
    return input(name, key, help, { type: "text", placeholder: preset });
  }

  return { input, names, oneOf, parameterField };
}
