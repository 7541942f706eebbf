// Loaded first by every Node process in a check. Installs the reporters that TRUEGREEN_NODE_REPORTERS lists.
// A reporter exports install(). If it also exports `program`, a pattern for the path of the main script, it is
// installed only in processes that match, and no other reporter is installed in those.
"use strict";

const path = require("path");
const { recordErrors } = require(path.join(__dirname, "reporter_errors.cjs"));

recordErrors(() => {
  const reports = process.env.TRUEGREEN_REPORTS;
  const program = process.argv[1] || "";
  if (/[\\/](vue-)?tsc(\.js)?$/.test(program)) require("./reporter_typescript.cjs").install();
  if (process.env.TRUEGREEN_NODE_TRACE) startTrace(require(process.env.TRUEGREEN_NODE_TRACE));
  if (!reports || !require("worker_threads").isMainThread) return;

  // The shim for node removed itself from PATH, and the scripts that npm starts still need it.
  const shim = path.join(reports, "node.bin");
  const searched = (process.env.PATH || "").split(path.delimiter);
  if (!searched.includes(shim)) process.env.PATH = [shim, ...searched].join(path.delimiter);

  const files = JSON.parse(process.env.TRUEGREEN_NODE_REPORTERS || "[]");
  const reporters = ["./reporter_turbo.cjs", ...files].map((file) => require(file));
  const exclusive = reporters.find((reporter) => reporter.program?.test(program));
  for (const reporter of exclusive ? [exclusive] : reporters.filter((each) => !each.program)) reporter.install();
})();

// A runner whose reporter cannot see tests start has a file trace.cjs, which tells the trace's runtime about them.
function startTrace(runtime) {
  if (runtime.isInsideTest) return;
  const files = JSON.parse(process.env.TRUEGREEN_NODE_REPORTERS || "[]").map((file) => path.join(file, "../trace.cjs"));
  require("./trace_trials.cjs"); // now, while the command line is as it was given
  for (const file of ["./trace_tools.cjs", ...files.filter(require("fs").existsSync)]) require(file).install(runtime);
}
