// Records node:test's results from inside the process of each test file, whatever reporters the user has chosen.
"use strict";

const { Readable } = require("stream");
const { recordErrors } = require("../node_common/reporter_errors.cjs");

const RESTARTED = "TRUEGREEN_NODE_RESTARTED";
const FILTER = /^--test-(name-pattern|skip-pattern|shard)(=|$)/;

function install() {
  const launches = process.execArgv.includes("--test") && !/isolation[= ]none/.test(process.execArgv.join(" "));
  const launched = Boolean(process.env.NODE_TEST_CONTEXT && process.argv[1]);
  if (!launched) runAddedFiles();
  if (launches && !launched) return;
  let listener = launched ? start(process.argv[1]) : undefined;
  let own;
  // node:test has no public way to listen without being a reporter, but its events pass through a Readable.
  const inherited = Object.getPrototypeOf(Readable.prototype);
  function emit(type, data) {
    if (typeof type === "string" && type.startsWith("test:") && this.constructor.name === "TestsStream") {
      own ??= this;
      // A script that calls run() gets events for whole files, and each file's own process reports its tests.
      if (listener === undefined) listener = namesAFile(data) ? null : recordErrors(start)(null);
      if (own === this) listener?.(type, data);
    }
    return inherited.emit.apply(this, arguments);
  }
  Object.defineProperty(Readable.prototype, "emit", { value: emit, writable: true, configurable: true });
}

// Replaces this run with one of the new files alone, since Node has already read its options.
function runAddedFiles() {
  const added = !process.env[RESTARTED] && require("../node_common/reporter_journal.cjs").addedFiles();
  if (!added || !(process.execArgv.includes("--test") || importsRunner(process.argv[1]))) return;
  const isFilter = (arg, at, all) => FILTER.test(arg) || (FILTER.test(all[at - 1]) && !all[at - 1].includes("="));
  const options = process.execArgv.filter((arg, at, all) => !isFilter(arg, at, all) && !/^--test(-only)?$/.test(arg));
  const settings = { stdio: "inherit", env: { ...process.env, [RESTARTED]: "1" } };
  const done = require("child_process").spawnSync(process.execPath, [...options, "--test", ...added], settings);
  process.exit(done.status ?? 1);
}

function importsRunner(file) {
  const { existsSync, readFileSync, statSync } = require("fs");
  return existsSync(file ?? "") && statSync(file).isFile() && /["']node:test["']/.test(readFileSync(file, "utf8"));
}

function namesAFile(data) {
  return /\.[cm]?[jt]sx?$/.test(data?.name || "") && require("fs").existsSync(data.name);
}

function start(file) {
  const { describe, isWanted, openJournal, toPath, traceTrials } = require("../node_common/reporter_journal.cjs");
  const journal = openJournal("node");
  if (!journal) return null;
  if (file && journal.files && !isWanted(journal.files, file)) {
    journal.write("end");
    process.exit(0);
  }
  traceTrials()?.runInNewProcesses(file ? [file] : journal.files);
  const usesRunner = !file || importsRunner(file);
  const titles = [];
  const seen = { queued: 0, reported: 0, failed: false, planned: false, drained: false, crash: undefined };
  process.on("uncaughtExceptionMonitor", (error) => (seen.crash ??= error));
  process.once("beforeExit", () => (seen.drained = true));
  const finish = (code) => {
    const path = file || process.argv[1];
    if (code !== 0 && !seen.failed) {
      journal.write("case", { path, outcome: "broken", ...(seen.crash && describe(seen.crash)), mismatch: false });
    } else if (!usesRunner && !seen.queued) {
      journal.write("case", { path, outcome: "passed" }); // a plain script, which passes by exiting 0
    }
    const complete = seen.queued ? seen.planned || seen.reported >= seen.queued : seen.drained || !usesRunner;
    journal.write(complete ? "end" : "abandoned");
  };
  process.on("exit", recordErrors(finish));

  return recordErrors((type, data) => {
    if (type === "test:enqueue" && data.nesting === 0) seen.queued += 1;
    if (type === "test:plan" && data.nesting === 0) seen.planned = true;
    if (type === "test:start") titles.splice(data.nesting, Infinity, String(data.name));
    if (type !== "test:pass" && type !== "test:fail") return;
    if (data.nesting === 0) seen.reported += 1;
    const error = data.details?.error;
    const skipped = data.skip !== undefined || data.todo !== undefined;
    const failed = type === "test:fail" && !skipped;
    seen.failed ||= failed;
    const failedItself = failed && error?.failureType !== "subtestsFailed";
    if (data.details?.type === "suite" && !failedItself && !skipped) return;
    journal.write("case", {
      path: file || toPath(data.file || process.argv[1]),
      name: [...titles.slice(0, data.nesting), String(data.name)],
      outcome: failed ? "failed" : skipped || data.expectFailure ? "skipped" : "passed",
      ...(failed && describe(error?.cause ?? error)),
    });
  });
}

module.exports = { importsRunner, install };
