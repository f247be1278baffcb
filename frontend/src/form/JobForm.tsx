import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";

import { ApiError } from "../api/client";
import { Badge } from "../components/Badge";
import { parameterValue } from "../format";
import { Commands } from "./Commands";
import { type Catalogue, type Draft, PARAMETER, type ParameterField, readDraft, withValue } from "./draft";
import { Field } from "./Field";
import { Preview } from "./Preview";
import { requestOf, submit } from "./submit";
import { Ticks } from "./Ticks";

export function JobForm({ catalogue, sweep }: { catalogue: Catalogue; sweep: boolean }) {
  const [search, setSearch] = useSearchParams();
  const [file, setFile] = useState<File | null>(null);
  const navigate = useNavigate();
  const draft = readDraft(search, catalogue, sweep);
  const { scheme, operation, architecture, device } = draft;

  const read = () => requestOf(draft, search, file);
  const job = useMutation({
    mutationFn: () => submit(read(), file, sweep),
    onSuccess: (path) => navigate(path),
  });
  const problems = job.error instanceof ApiError ? job.error.problems : [];
  const errorOf = (name: string) => problems.find(({ field }) => field === name)?.message;

  function change(name: string, value: string) {
    job.reset();
    setSearch(withValue(search, name, value, sweep), { replace: true });
  }

  const select = (label: string, name: string, value: string, options: string[], help?: ReactNode) => (
    <Field key={name} label={label} help={help} error={errorOf(name)}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => change(name, event.target.value)}>
          {options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      )}
    </Field>
  );

  const input = (label: string, name: string, help: string, props: ComponentProps<"input">) => (
    <Field key={name} label={label} help={help} error={errorOf(name)}>
      {(control) => (
        <input
          type={sweep ? "text" : "number"}
          {...control}
          {...props}
          value={search.get(name) ?? ""}
          onChange={(event) => change(name, event.target.value)}
        />
      )}
    </Field>
  );

  function names(label: string, name: keyof Draft["choices"], help: ReactNode) {
    const { options, chosen } = draft.choices[name];
    if (!sweep) return select(label, name, chosen.join(), options, help);
    return <Ticks {...{ label, help, options, chosen }} onChange={(next) => change(name, next.join())} />;
  }

  /** A number from a list, which may be too long for ticks. */
  function oneOf(label: string, name: string, preset: string, options: string[], help = "") {
    if (!sweep) return select(label, name, search.get(name) ?? preset, options, help);
    const listed =
      options.length > 8 ? `${options.length} values, such as ${options.slice(0, 3).join(", ")}` : options.join(", ");
    return input(label, name, `${help} ${listed}.`, { placeholder: preset });
  }

  function parameterField({ name, parameter, preset }: ParameterField) {
    const key = PARAMETER + name;
    if (parameter.choices) {
      const options = parameter.choices.map((choice) => parameterValue(parameter, choice));
      return oneOf(name, key, preset, options, parameter.help);
    }
    const help = `${parameter.help} ${String(parameter.min)} to ${String(parameter.max)}.`;
    return input(name, key, help, { type: "text", placeholder: preset });
  }

  const ownVectors = file !== null || search.has("vectors");
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        job.mutate();
      }}
    >
      <fieldset>
        <legend>Core</legend>
        {names(
          "Scheme",
          "scheme",
          <Badge state={scheme.security.status} text={`security: ${scheme.security.status}`} />,
        )}
        {names("Operation", "operation", operation.summary)}
        {names("Set", "set", file ? "If the file names a set, that applies." : "Presets the parameters below.")}
        {names("Architecture", "architecture", architecture.summary)}
      </fieldset>

      {draft.parameters.length > 0 && (
        <fieldset>
          <legend>Parameters</legend>
          {draft.parameters.map(parameterField)}
        </fieldset>
      )}

      <fieldset>
        <legend>Flow</legend>
        {names("Device", "device", device.title)}
        {names("Strategy", "strategy", draft.strategy.summary)}
        {names("Last stage", "until", "Clock rates need routing.")}
        {draft.choices.until.chosen.includes("route") && (
          <>
            {input("Seeds", "seeds", "Fmax is their median.", { placeholder: "3", min: 1 })}
            {input("Target, MHz", "target_mhz", "What the placer and router aim for.", {
              placeholder: String(device.default_target_mhz),
              step: "any",
              min: 1,
            })}
            {device.speed_grades.length > 0 &&
              oneOf("Speed grade", "speed_grade", String(device.default_speed_grade), device.speed_grades.map(String))}
          </>
        )}
        {draft.choices.until.chosen.some((stage) => stage !== "simulate") &&
          input(
            "Netlist check, cycles",
            "netlist_cycles",
            "The most that the netlist is run beside the RTL. 0 turns it off.",
            {
              placeholder: "default",
              min: 0,
            },
          )}
      </fieldset>

      <fieldset>
        <legend>Vectors and labels</legend>
        {input("Cases", "cases", "Random cases from the model: 20, or fewer if they are slow.", {
          placeholder: "default",
          min: 1,
          disabled: ownVectors,
        })}
        {input("Vector seed", "vector_seed", "Seeds vectors, registers and stalls.", { placeholder: "1", min: 0 })}
        <Field
          label="Vector file"
          error={errorOf("vectors")}
          help={
            search.has("vectors") && !file ? (
              <>
                The earlier job's file is used.{" "}
                <button type="button" onClick={() => change("vectors", "")}>
                  Use the model
                </button>
              </>
            ) : (
              "Your own known answers, as JSON or .rsp, in place of the model's."
            )
          }
        >
          {(control) => (
            <input
              {...control}
              type="file"
              accept=".json,.rsp,.txt"
              onChange={(event) => setFile(event.target.files?.[0] ?? null)}
            />
          )}
        </Field>
        <Field label="Labels" help="One name=value a line." error={errorOf("labels")}>
          {(control) => (
            <textarea
              {...control}
              rows={2}
              value={search.get("labels") ?? ""}
              onChange={(event) => change("labels", event.target.value)}
            />
          )}
        </Field>
      </fieldset>

      {job.error && (
        <p className="notice bad" role="alert">
          {job.error.message}
        </p>
      )}
      {sweep && !job.error && <Preview form={search.toString()} read={read} file={file} />}
      <button className="primary" disabled={job.isPending}>
        Run
      </button>
      <Commands read={read} sweep={sweep} file={file?.name} />
    </form>
  );
}
