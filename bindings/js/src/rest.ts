// The part of the core that a sort does not need. Bundlers make it a file of its own.

export { default } from "upsweep:rest.wasm";
