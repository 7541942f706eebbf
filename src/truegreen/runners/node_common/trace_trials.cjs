// Runs the trace's trials. Each one loads its test files afresh, so that no module keeps state from another trial.
"use strict";

const fs = require("fs");
const { join, sep } = require("path");

const runtime = globalThis.__truegreen;
const commandLine = [...process.execArgv, ...process.argv.slice(1)];
const [startFolder, startEnv] = [process.cwd(), { ...process.env }];
// False in a process that a test or a trial started.
const hasTrials = Boolean(runtime?.plan.trials.length && !runtime.isInsideTest && !runtime.trialFile);

// Yields the files of each trial in turn, with a function that takes their results. The first trial is the control.
function* trials(files) {
  for (const [position, trial] of hasTrials ? runtime.plan.trials.entries() : []) {
    const fileOf = (test) => files.find((file) => file.endsWith(sep + test.path));
    const own = trial.tests.filter(fileOf).map((test) => ({ ...test, path: fileOf(test) }));
    if (!own.length || (position && Date.now() > runtime.deadline)) continue;
    fs.writeFileSync(runtime.prepareTrials(), String(position));
    yield { files: [...new Set(own.map((test) => test.path))], report: (...results) => report(trial, own, ...results) };
  }
  if (hasTrials) fs.writeFileSync(runtime.prepareTrials(), "none");
}

// If the run ended early, a test that has no result has failed.
function report(trial, tests, cases, endedEarly) {
  for (const test of tests) {
    const key = (one) => JSON.stringify([one.path, one.name, one.row || ""]);
    const outcomes = cases.filter((one) => key(one) === key(test)).map((one) => one.outcome);
    const failed = outcomes.length ? outcomes.some((one) => one === "failed" || one === "broken") : endedEarly;
    if (failed || outcomes.includes("passed")) runtime.write({ event: "trial", site: trial.number, holds: !failed }, [test]);
  }
}

// Runs each trial by starting this process's command again. That is quick for a runner that starts quickly.
function runInNewProcesses(files) {
  for (const trial of trials(files ?? [])) {
    const reports = fs.mkdtempSync(join(runtime.folder, "reports-"));
    fs.writeFileSync(join(reports, "only.json"), JSON.stringify(trial.files.map((path) => ({ path }))));
    const done = require("child_process").spawnSync(process.execPath, commandLine, {
      cwd: startFolder,
      env: { ...startEnv, TRUEGREEN_REPORTS: reports, TRUEGREEN_TRIAL_FILE: runtime.trialFile },
      stdio: "ignore",
      timeout: Math.ceil(runtime.plan.trial_seconds * 1000),
      killSignal: "SIGKILL",
    });
    const journals = fs.readdirSync(reports).filter((name) => name.endsWith(".jsonl"));
    const lines = journals.flatMap((name) => fs.readFileSync(join(reports, name), "utf8").split("\n").slice(0, -1));
    trial.report(lines.map((line) => JSON.parse(line)).filter((one) => one.event === "case"), done.status !== 0);
    fs.rmSync(reports, { recursive: true, force: true });
  }
}

module.exports = { hasTrials, runInNewProcesses, trials };
