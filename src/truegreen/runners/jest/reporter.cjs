// Records jest's results by wrapping runCLI, which every launcher calls, so that the user's reporters are unchanged.
"use strict";

const Module = require("module");
const { recordErrors } = require("../node_common/reporter_errors.cjs");

const OUTCOMES = { passed: "passed", failed: "failed" };
const FILTERS = ["testNamePattern", "testPathPattern", "testPathPatterns", "findRelatedTests", "onlyChanged", "changedSince", "shard"];
const OUTDATED = /Outdated (snapshot|guide link)/;

function install() {
  const load = Module._load;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    if (request !== "@jest/core" || typeof loaded.runCLI !== "function") return loaded;
    return Object.create(loaded, { runCLI: { enumerable: true, value: (...args) => run(loaded.runCLI, ...args) } });
  };
}

async function run(runCLI, argv, ...rest) {
  const runsNothing = argv.listTests || argv.showConfig || argv.clearCache;
  const journal = runsNothing ? null : recordErrors(() => require("../node_common/reporter_journal.cjs").openJournal("jest"))();
  if (!journal) return runCLI(argv, ...rest);
  let outcome = await runCLI({ ...argv, ...overrides(journal, argv) }, ...rest);
  // With --ci alone, jest refuses a snapshot file whose header is from an older version. The user's run accepts it.
  if (!argv.ci && outcome.results.testResults.some((file) => OUTDATED.test(file.testExecError?.message || ""))) {
    outcome = await runCLI({ ...argv, ...overrides(journal, argv), ci: argv.ci }, ...rest);
  }
  outcome.results.testResults.forEach(recordErrors((file) => record(journal, file)));
  if (outcome.results.testResults.length < outcome.results.numTotalTestSuites) journal.write("abandoned");
  await runTrials(runCLI, journal, argv, rest);
  journal.close();
  return outcome;
}

async function runTrials(runCLI, journal, argv, rest) {
  for (const { files, report } of require("../node_common/reporter_journal.cjs").traceTrials()?.trials(journal.files ?? []) ?? []) {
    const inProcess = { runInBand: true, maxWorkers: undefined, workerIdleMemoryLimit: undefined, silent: true };
    const { results } = await runCLI({ ...argv, ...overrides({ folder: journal.folder, files }, argv), ...inProcess }, ...rest);
    const cases = [];
    for (const file of results.testResults) record({ write: (_, fields) => cases.push(fields) }, file);
    report(cases, !results.success);
  }
}

function overrides({ folder, files, added }, argv) {
  const everything = { bail: 0, watch: false, watchAll: false, onlyFailures: false, watchman: false };
  const noWrites = { ci: true, updateSnapshot: false, cacheDirectory: `${folder}/jest.cache` };
  const narrowed = files && {
    _: files,
    runTestsByPath: true,
    passWithNoTests: true,
    coverage: false,
    collectCoverage: false,
  };
  const widened = added && {
    ...Object.fromEntries(FILTERS.map((option) => [option, undefined])),
    ...(argv.testMatch && { testMatch: added }),
    ...(argv.roots && { roots: [...argv.roots, ...added.map((file) => require("path").dirname(file))] }),
  };
  return { ...everything, ...noWrites, ...narrowed, ...widened };
}

function record(journal, file) {
  const { describe, describeAll } = require("../node_common/reporter_journal.cjs");
  const path = file.testFilePath;
  if (file.testExecError) {
    const { message, stack } = file.testExecError;
    const failure = describe(message ? { ...file.testExecError, message, stack } : stack || file.failureMessage);
    journal.write("case", { path, outcome: "broken", ...failure, mismatch: false });
  }
  if (file.snapshot?.added) {
    journal.write("case", { path, outcome: "broken", message: `Snapshots were missing: ${file.snapshot.added}` });
  }
  for (const test of file.testResults) {
    const outcome = test.failing && test.status === "passed" ? "skipped" : OUTCOMES[test.status] || "skipped";
    const failure = outcome === "failed" && describeAll(test.failureMessages);
    journal.write("case", { path, name: [...test.ancestorTitles, test.title], outcome, ...failure });
  }
}

module.exports = { install };
