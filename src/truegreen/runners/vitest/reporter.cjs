// Adds our reporter to the command line of vitest, and defines it.
"use strict";

const { relative } = require("path");
const { recordMethodErrors } = require("../node_common/reporter_errors.cjs");

// Loaded on first use, since every Node process loads this file.
const shared = () => require("../node_common/reporter_journal.cjs");

const JOURNAL = Symbol.for("truegreen.journal");
// Vite refuses to load a file from outside the project, but every version leaves a data URL to Node.
const REPORTER = "data:text/javascript,export default process[Symbol.for('truegreen.reporter')]";
const PROGRAM = /[\\/]vitest(\.mjs|[\\/]dist[\\/]cli\.m?js)?$/;
const RUNS_NOTHING = new Set(["--version", "-v", "--help", "-h", "list", "bench", "init"]);

function install() {
  const args = process.argv.slice(2);
  const journal = args.some((arg) => RUNS_NOTHING.has(arg)) ? null : shared().openJournal("vitest");
  if (!journal) return;
  process[JOURNAL] = journal;
  process[Symbol.for("truegreen.reporter")] = Reporter;
  const has = (option) => args.some((arg) => arg.startsWith(option));
  const added = [
    ...(journal.files || []),
    ...(has("--reporter") ? [] : ["--reporter=default"]),
    `--reporter=${REPORTER}`,
    ...(has("--run") ? [] : ["--run"]),
  ];
  const end = process.argv.indexOf("--");
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...added);
}

class Reporter {
  journal = process[JOURNAL];

  onInit(vitest) {
    if (shared().traceTrials()) require("./trace.cjs").runTrialsOnClose(vitest, this);
    this.toleratesObsolete = vitest.config.snapshotOptions.updateSnapshot !== "none";
    if (this.journal.added) delete vitest.configOverride?.testNamePattern;
    for (const config of [vitest.config, ...(vitest.projects || []).map((project) => project.config)]) {
      config.bail = 0;
      if (config.snapshotOptions.updateSnapshot === "new") config.snapshotOptions.updateSnapshot = "none";
      if (this.journal.files) {
        config.passWithNoTests = true;
        if (config.coverage) config.coverage.thresholds = undefined;
      }
      if (this.journal.added) {
        Object.assign(config, { testNamePattern: undefined, changed: undefined, related: undefined, shard: undefined });
        // With several projects, each one's own patterns say which files are its own.
        const include = this.journal.added.map((file) => relative(config.root, file).replace(/[()[\]{}*?!]/g, "\\$&"));
        if (!(vitest.projects?.length > 1)) Object.assign(config, { include, includeSource: [], dir: config.root });
      }
    }
  }

  // Vitest 3 calls both of these; older and newer versions call one.
  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map((module) => module.task),
      errors,
    );
  }

  onFinished(files = [], errors = []) {
    if (this.trialCases) this.trialCases = files.flatMap((file) => [...this.cases(file, file, [])]);
    if (this.finished) return;
    this.finished = true;
    const cases = files.flatMap((file) => [...this.cases(file, file, [])]);
    if (errors.length) cases.push({ name: ["unhandled errors"], outcome: "broken", ...shared().describeAll(errors, explain) });
    const failed = cases.some((each) => each.outcome === "failed" || each.outcome === "broken");
    if (this.sawObsolete && !failed) process.exitCode = 0;
    cases.forEach((each) => this.journal.write("case", each));
    this.journal.write("end");
  }

  *cases(file, task, name) {
    const errors = (task.result?.errors || []).filter((error) => !this.ignores(error));
    const failure = task.result?.state === "fail" && errors.length > 0 && shared().describeAll(errors, explain);
    const place = { path: file.filepath, name, row: file.projectName || "" };
    if (task.tasks) {
      if (failure) yield { ...place, outcome: "broken", ...failure, mismatch: false };
      for (const child of task.tasks) yield* this.cases(file, child, [...name, child.name]);
    } else {
      const state = task.result?.state;
      yield { ...place, outcome: state === "fail" ? "failed" : state === "pass" && !task.fails ? "passed" : "skipped", ...failure };
    }
  }

  // Once it may write no snapshots, vitest also fails on unused ones. The user's own run would not.
  ignores(error) {
    const obsolete = this.toleratesObsolete && /^Obsolete snapshots found/.test(error.message);
    this.sawObsolete ||= obsolete;
    return obsolete;
  }
}

recordMethodErrors(Reporter, ["onInit", "onTestRunEnd", "onFinished"]);

function explain(error) {
  const failure = shared().describe(error);
  if (error.stacks?.length) failure.frames = error.stacks.map((frame) => [frame.file, frame.line]);
  if (error.diff) failure.message += `\n${shared().describe(String(error.diff)).message}`;
  failure.mismatch ||= Boolean(error.diff);
  return failure;
}

module.exports = { install, program: PROGRAM };
