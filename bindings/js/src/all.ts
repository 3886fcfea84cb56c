// The package with nothing left to download later.

import { supplyRest } from "./core.js";
import packed from "./rest.js";

supplyRest(packed);

export * from "./index.js";
