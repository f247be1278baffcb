import { expect, test } from "vitest";

import { faultOf } from "./wording";

test.each([
  ["labels..[key]", "String should have at least 1 character", "labels", "Labels: a name must not be empty"],
  [
    "labels.a.b",
    "control characters are not allowed",
    "labels",
    'Labels: in the value of "a.b", control characters are not allowed',
  ],
  ["seeds", "Input should be less than or equal to 16", "seeds", "Seeds: must be at most 16"],
  ["target_mhz", "Input should be a valid number", "target_mhz", "Target, MHz: must be a number"],
  ["parameters.n", "out of range", "parameters.n", "Parameter n: out of range"],
  ["vectors.groups[0].key", "Field required", "vectors", "Vector file: at groups[0].key: is missing"],
  ["manifest.toml", "is not valid", "manifest.toml", "manifest.toml: is not valid"],
])("%s is put in the form's words", (field, message, formField, sentence) => {
  const fault = faultOf({ field, message });
  expect([fault.field, `${fault.title}: ${fault.text}`]).toEqual([formField, sentence]);
});
