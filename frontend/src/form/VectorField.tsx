import { useEffect, useRef } from "react";

import type { Attachment } from "./attachment";
import { Field } from "./Field";

interface Props {
  file: Attachment | null;
  /** Whether the form names a file that the server has. */
  stored: boolean;
  error?: string;
  onPick: (file: File) => void;
  onRemove: () => void;
}

export function VectorField({ file, stored, error, onPick, onRemove }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const usable = file?.fault ? null : file;
  // The input shows a stand-in of the same name, so that it is right after Back, and an edited file can be picked again.
  useEffect(() => {
    const shown = new DataTransfer();
    if (usable) shown.items.add(new File([], usable.name));
    if (input.current) input.current.files = shown.files;
  }, [usable, file?.fault]);

  const earlier = stored && "The earlier job's file is used.";
  const help = file ? `${file.name} is used in place of the model.` : earlier;
  return (
    <Field
      label="Vector file"
      error={error ?? file?.fault}
      help={help || "Your own known answers, as JSON or .rsp, in place of the model's."}
    >
      {(control) => (
        <>
          <input
            {...control}
            ref={input}
            type="file"
            accept=".json,.rsp,.txt"
            onChange={({ target }) => (target.files?.[0] ? onPick(target.files[0]) : onRemove())}
          />
          {help && (
            <button type="button" onClick={onRemove}>
              Use the model
            </button>
          )}
        </>
      )}
    </Field>
  );
}
