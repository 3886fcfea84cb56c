const DIRECTIVES = "enable subgroups; diagnostic(off, subgroup_uniformity);";

/** naga knows neither directive, and Tint requires both. Line numbers stay as they are. */
export function inTintDialect(source) {
  const usesSubgroups = source.includes("@builtin(subgroup_size)");
  return usesSubgroups && !source.includes("enable subgroups;")
    ? `${DIRECTIVES} ${source}`
    : source;
}
