// Records tape's results by watching each test in its harness. Subtests are rows of the test that holds them.
"use strict";

const Module = require("module");
const { dirname, sep } = require("path");
const { recordErrors, recordMethodErrors } = require("../node_common/reporter_errors.cjs");

const PATCHED = Symbol.for("truegreen.tape");

const isCommand = () => /[\\/]tape$/.test(process.argv[1] || "");

function install() {
  if (isCommand()) process.argv.push(...(require("../node_common/reporter_journal.cjs").addedFiles() ?? []));
  const load = Module._load;
  Module._load = function (request, parent) {
    const loaded = load.apply(this, arguments);
    const isResults = request === "./lib/results" && typeof loaded?.prototype?._watch === "function";
    if (isResults && !loaded[PATCHED]) patch(loaded, dirname(parent.filename) + sep);
    return loaded;
  };
}

// Only the first harness counts. A later one was created by a test.
function patch(Results, home) {
  Results[PATCHED] = true;
  const { push } = Results.prototype;
  let first, run;
  Results.prototype.push = function (test) {
    if (!first) [first, run] = [this, start(home)];
    if (this === first) run?.add(test);
    return push.apply(this, arguments);
  };
}

const start = recordErrors((home) => {
  const journal = require("../node_common/reporter_journal.cjs").openJournal("tape");
  return journal && new Run(journal, home);
});

class Run {
  constructor(journal, home) {
    Object.assign(this, { journal, home, started: [] }, require("../node_common/reporter_journal.cjs"));
    this.traceTrials()?.runInNewProcesses(journal.files);
    process.on("uncaughtExceptionMonitor", (error) => this.crashed(error));
    process.prependListener("exit", () => this.end());
    // A rerun may ask for a file that the command does not name.
    if (!journal.added) process.nextTick(() => journal.files?.filter((file) => /\.c?js$/.test(file)).forEach(loadIfPossible));
    else if (!isCommand()) process.nextTick(() => journal.added.forEach((file) => this.load(file)));
  }

  load(path) {
    try {
      require(path);
    } catch (error) {
      this.journal.write("case", { path, outcome: "broken", ...this.describe(error) });
    }
  }

  add(test) {
    const path = this.frames(new Error())[0]?.[0];
    const { files } = this.journal;
    if (files && path && !this.isWanted(files, path)) test._skip = true;
    else this.watch(test, { path, name: [String(test.name)], row: "" }, null);
  }

  watch(test, place, parent) {
    const entry = { test, place, parent, failures: [], counted: 0, skipped: 0 };
    test.on("prerun", () => {
      if (!parent) this.flush(); // tape may still fail a test just after its end
      this.started.push(entry);
      this.journal.write("running", place);
      if (place.path) globalThis.__truegreen?.startTest(place);
    });
    test.prependListener("end", () => globalThis.__truegreen?.endTest(place));
    test.on("test", (inner) => {
      this.watch(inner, { ...place, row: [place.row, inner.name].filter(Boolean).join("/") }, entry);
    });
    test.on("result", (result) => {
      if (typeof result === "string") return;
      if (result.skip || result.todo) entry.skipped++;
      else if (result.ok) entry.counted++;
      else this.fail(entry, entry.thrown ?? this.explain(result));
      entry.thrown = undefined;
    });
    // A throw would end the whole run, and leave the later tests without results.
    const { run } = test;
    test.run = () => {
      try {
        return run.call(test);
      } catch (error) {
        entry.thrown = this.describe(error);
        test.fail(String(error));
        if (!test.ended) test._end();
      }
    };
  }

  fail(entry, failure) {
    for (let each = entry; each; each = each.parent) each.failures.push(failure);
  }

  explain(result) {
    if (result.operator === "error" && result.actual instanceof Error) return this.describe(result.actual);
    const show = (value) => require("util").inspect(value, { depth: 6, breakLength: Infinity, customInspect: false });
    const values = ["expected", "actual"].filter((key) => key in result).map((key) => `${key}: ${show(result[key])}`);
    const message = `${result.operator} failed: ${[result.name, ...values].join(", ")}`.slice(0, 20000);
    return { message, frames: this.frames(new Error()), mismatch: true };
  }

  frames(error) {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 40;
    Error.captureStackTrace(error);
    Error.stackTraceLimit = limit;
    const isReporter = (file) => dirname(dirname(file)) === dirname(__dirname);
    return this.describe(error).frames.filter(([file]) => !file.startsWith(this.home) && !isReporter(file));
  }

  crashed(error) {
    const current = this.started.findLast((entry) => !entry.test.ended);
    if (current) this.fail(current, this.describe(error));
    else this.journal.write("case", { path: process.cwd(), outcome: "broken", ...this.describe(error) });
  }

  flush() {
    for (const { test, place, failures, counted, skipped } of this.started.splice(0)) {
      const isSkipped = test._skip || test._todo || (skipped > 0 && counted === 0);
      if (failures.length) {
        this.journal.write("case", { ...place, outcome: "failed", ...this.describeAll(failures.slice(0, 20), (f) => f) });
      } else if (test.ended) {
        this.journal.write("case", { ...place, outcome: isSkipped ? "skipped" : "passed" });
      }
    }
  }

  end() {
    this.flush();
    this.journal.close();
  }
}

recordMethodErrors(Run, ["add", "crashed", "flush"]);

function loadIfPossible(file) {
  try {
    require(file);
  } catch {
    // The file gets no result. If the command names it, tape reports the error.
  }
}

module.exports = { install };
