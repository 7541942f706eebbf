// Tells the trace's runtime which of vitest's tests is running, and runs the trials.
"use strict";

const vm = require("vm");

// A worker keeps the current test in its state, which exists by the time that it evaluates a test file.
function install(runtime) {
  const watched = new WeakSet();
  for (const method of ["runInThisContext", "runInContext"]) {
    const run = vm[method];
    vm[method] = function (...args) {
      const state = (method === "runInContext" ? args[1] : globalThis)?.__vitest_worker__;
      if (state && !watched.has(state)) watch(runtime, state);
      if (state) watched.add(state);
      return run.apply(this, args);
    };
  }
}

function watch(runtime, state) {
  let { current } = state;
  let running;
  const set = (task) => {
    current = task;
    runtime.endTest(running);
    // Concurrent tests cannot be told apart, so they are not traced.
    if (!task?.file || task.tasks || task.concurrent) return;
    runtime.startTest((running = { path: task.file.filepath, name: titles(task), row: task.file.projectName || "" }));
  };
  Object.defineProperty(state, "current", { get: () => current, set, enumerable: true, configurable: true });
}

const titles = (task) => (task && !task.filepath && task.name !== "" ? [...titles(task.suite), task.name] : []);

// Vitest starts no run while it reports another, so the trials come just before it closes.
function runTrialsOnClose(vitest, reporter) {
  const { close } = vitest;
  const { trials } = require("../node_common/trace_trials.cjs");
  globalThis.__truegreen.prepareTrials();
  vitest.close = async function () {
    vitest.close = close;
    const { exitCode } = process;
    for (const { files, report } of trials(reporter.journal.files ?? [])) {
      reporter.trialCases = [];
      const found = await (vitest.globTestSpecifications ?? vitest.globTestFiles).call(vitest, files);
      await (vitest.runTestSpecifications ?? vitest.runFiles).call(vitest, found, false);
      report(reporter.trialCases, false);
    }
    process.exitCode = exitCode;
    return close.call(this);
  };
}

module.exports = { install, runTrialsOnClose };
