// vitest loads a reporter through its own module runner, which wants a default export.
import { createRequire } from "node:module";

export default createRequire(import.meta.url)("./vitest.cjs").Reporter;
