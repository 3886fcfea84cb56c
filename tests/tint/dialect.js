/** naga rejects `enable subgroups;`, and Tint requires it. Line numbers stay as they are. */
export function inTintDialect(source) {
  const usesSubgroups = source.includes("diagnostic(off, subgroup_uniformity)");
  return usesSubgroups && !source.includes("enable subgroups;")
    ? `enable subgroups; ${source}`
    : source;
}
