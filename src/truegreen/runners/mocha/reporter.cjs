// Records mocha's results by wrapping the methods that load and run tests, so that the user's reporter is unchanged.
"use strict";

const Module = require("module");
const { recordErrors, recordMethodErrors } = require("../node_common/reporter_errors.cjs");

const PATCHED = Symbol.for("truegreen.mocha");
const runs = new WeakMap();

function install() {
  const load = Module._load;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    if (/(^|\/)mocha(\.c?js)?$/.test(request) && isMocha(loaded) && !loaded[PATCHED]) recordErrors(patch)(loaded);
    return loaded;
  };
}

function isMocha(loaded) {
  return typeof loaded === "function" && typeof loaded.prototype?.loadFilesAsync === "function";
}

function patch(Mocha) {
  Mocha[PATCHED] = true;
  const { loadFiles, loadFilesAsync, run } = Mocha.prototype;
  Object.assign(Mocha.prototype, {
    loadFiles(...args) {
      const watched = watch(this);
      try {
        return loadFiles.apply(this, args);
      } catch (error) {
        watched?.didNotLoad(error);
        throw error;
      }
    },
    loadFilesAsync(...args) {
      const watched = watch(this);
      return loadFilesAsync.apply(this, args).catch((error) => {
        watched?.didNotLoad(error);
        throw error;
      });
    },
    run(...args) {
      const watched = watch(this);
      if (!watched) return run.apply(this, args);
      // The reporter is made before the first test starts; in older versions, run() returns only after that.
      const Reporter = this._reporter;
      this._reporter = function (runner, options) {
        watched.listen(runner);
        return new Reporter(runner, options);
      };
      try {
        return run.apply(this, args);
      } finally {
        this._reporter = Reporter;
      }
    },
  });
}

// The record of this instance's run, or null if a worker or a test started it.
const watch = recordErrors((mocha) => {
  if (!runs.has(mocha)) {
    const journal = require("../node_common/reporter_journal.cjs").openJournal("mocha");
    runs.set(mocha, journal && new Run(mocha, journal));
  }
  return runs.get(mocha);
});

class Run {
  constructor(mocha, journal) {
    Object.assign(this, { mocha, journal, folder: process.cwd() }, require("../node_common/reporter_journal.cjs"));
    this.traceTrials()?.runInNewProcesses(journal.files);
    mocha.bail(false);
    mocha.options.bail = false;
    if (journal.added) {
      mocha.files = [...mocha.files.filter((file) => !this.isWanted(journal.added, file)), ...journal.added];
      Object.assign(mocha.options, { grep: undefined, invert: false });
    }
    mocha.suite.on("pre-require", (_, file) => (this.loading = file));
  }

  didNotLoad(error) {
    this.journal.write("case", { path: this.loading, outcome: "broken", ...this.describe(error), mismatch: false });
    this.journal.close();
  }

  listen(runner) {
    this.narrow();
    if (globalThis.__truegreen && !this.mocha.options.parallel) this.trace(runner, globalThis.__truegreen);
    runner.on("pass", (test) => this.record(test, this.mocha.options.dryRun ? "skipped" : "passed"));
    runner.on("pending", (test) => this.record(test, "skipped"));
    runner.on("fail", (test, error) => this.record(test, test.type === "test" ? "failed" : "broken", error));
    runner.on("end", () => this.journal.close());
  }

  // A test starts before its `beforeEach` hooks.
  trace(runner, runtime) {
    let running;
    runner.on("test", (test) => {
      runtime.endTest(running);
      runtime.startTest((running = { path: test.file ?? "", name: test.titlePath().map(String) }));
    });
    runner.on("test end", () => runtime.endTest(running));
  }

  // Every file is loaded, since any of them may define set-up code and globals for the rest.
  narrow() {
    const { suite } = this.mocha;
    const { files } = this.journal;
    const wanted = (each) => !files || !each.file || this.isWanted(files, each.file);
    suite.suites = suite.suites.filter(wanted);
    suite.tests = suite.tests.filter(wanted);
  }

  // A failure in set-up or tear-down is recorded for its suite.
  record(test, outcome, error) {
    const titles = test.titlePath?.() ?? [test.title];
    const name = (test.type === "hook" ? titles.slice(0, -1) : titles).map(String);
    this.journal.write("case", { path: test.file || undefined, name, outcome, ...(error && this.explain(error)) });
  }

  // Mocha makes the paths in a stack relative, and an error from a parallel worker has lost its class.
  explain(error) {
    const relative = /^(\s+at (?:.*? \()?)(?!\/|file:|node:)([^():]+:\d+:\d+\)?)$/gm;
    const stack = String(error.stack || "").replace(relative, (_, at, place) => `${at}${this.folder}/${place}`);
    const failure = this.describe({ name: error.name, message: error.message ?? "", stack });
    return { ...failure, mismatch: failure.mismatch || error.expected !== undefined };
  }
}

recordMethodErrors(Run, ["didNotLoad", "listen", "record"]);

module.exports = { install };
