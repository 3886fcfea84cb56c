/** A module of wasm/, gzipped and in base64. build.js supplies it. */
declare module "upsweep:*" {
  const packed: string;
  export default packed;
}

/** The package's version. */
declare const UPSWEEP_VERSION: string;
