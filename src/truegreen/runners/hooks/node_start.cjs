// Loaded first by every Node process in a check. Hooks whichever test runner this process turns out to be.
"use strict";

const reports = process.env.TRUEGREEN_REPORTS;

if (/[\\/](vue-)?tsc(\.js)?$/.test(process.argv[1] || "")) require("./typescript.cjs").install();

if (reports && require("worker_threads").isMainThread) {
  const path = require("path");
  // The stand-in for node took itself off PATH, and the scripts that npm starts still need it.
  const standIn = path.join(reports, "node.bin");
  const searched = (process.env.PATH || "").split(path.delimiter);
  if (!searched.includes(standIn)) process.env.PATH = [standIn, ...searched].join(path.delimiter);

  if (/[\\/]vitest(\.mjs|[\\/]dist[\\/]cli\.m?js)?$/.test(process.argv[1] || "")) {
    require("./vitest.cjs").install();
  } else {
    require("./jest.cjs").install();
    require("./mocha.cjs").install();
    require("./tape.cjs").install();
    require("./node_test.cjs").install();
  }
}
