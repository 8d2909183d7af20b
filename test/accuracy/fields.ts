/** Every value inside some JSON, with a path such as `files.joins.left.hint`. Items share their array's path. */
export function fieldsOf(json, parent = "") {
  if (Array.isArray(json)) return json.flatMap((item) => [{ path: parent, value: item }, ...fieldsOf(item, parent)]);
  if (typeof json !== "object" || json === null) return [];
  return Object.entries(json).flatMap(([name, value]) => {
    const path = parent ? `${parent}.${name}` : name;
    return [{ path, value }, ...fieldsOf(value, path)];
  });
}

export const typeOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
