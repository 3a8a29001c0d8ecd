/** New values for URL parameters; an empty one is removed. */
export type ParamChanges = Record<string, string | string[] | null | undefined>;

export function changeParams(params: URLSearchParams, changes: ParamChanges): URLSearchParams {
  const changed = new URLSearchParams(params);
  for (const [name, values] of Object.entries(changes)) {
    changed.delete(name);
    for (const value of [values].flat()) if (value) changed.append(name, value);
  }
  return changed;
}

export const paramsOf = (values: ParamChanges) => changeParams(new URLSearchParams(), values);
