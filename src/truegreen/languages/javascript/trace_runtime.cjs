// What the markers in JavaScript source call; see `languages/markers.py`. It runs outside any runner's sandbox.
"use strict";

// Keep our own references, since tests may mock these.
const { openSync, readFileSync, statSync, writeSync } = require("fs");
const { join, sep } = require("path");
const { isPromise } = require("util").types;
const { threadId } = require("worker_threads");
const { shownAll, shownError, shownWrongError, typeName } = require("./trace_values.cjs");
const { wrongAnswers } = require("./trace_answers.cjs");

const { parse, stringify } = JSON;
const { then } = Promise.prototype;
const { env } = process;
const TEST = "TRUEGREEN_TRACED_TEST"; // tells a process that a test started which test that is, and what is altered
const TRIAL = "TRUEGREEN_TRIAL_FILE"; // a file that holds the position of the trial that is running
const MOST_CALLS = 100;
const MOST_FORCED = 2_000_000; // times in one test, after which a loop is taken to have no end

class Runtime {
  constructor(folder) {
    const plan = join(folder, "plan.json");
    this.folder = folder;
    this.plan = parse(readFileSync(plan, "utf8"));
    this.deadline = statSync(plan).mtimeMs + this.plan.seconds * 1000;
    this.trialFile = env[TRIAL];
    this.outerOnly = new Set(this.plan.outer_only);
    this.reports = !this.plan.always && !this.plan.trials.length;
    this.isInsideTest = Boolean(env[TEST]);
    [this.tests, this.alteration] = parse(env[TEST] || "null") ?? [[], this.plan.always];
    this.running = [];
    this.environments = [env];
    this.depth = 0; // how many marked functions are running
    this.describing = false;
    this.unwritten = "";
    this.forget();
    process.on("exit", () => this.write());
  }

  // Called for a runner. Tests may nest or overlap, and then an event belongs to each of them.
  startTest(test) {
    this.setRunning([...this.running, test]);
    if (this.reports) this.write({ event: "test" }, [test]);
  }

  endTest(test) {
    if (this.running.includes(test)) this.setRunning(this.running.filter((each) => each !== test));
  }

  setRunning(running) {
    const holdsARow = (test) => running.some((each) => each.name === test.name && each.row?.length > test.row?.length);
    this.running = running;
    this.tests = running.filter((test) => !holdsARow(test));
    const trial = this.trialFile && running.length ? this.currentTrial() : null;
    this.alteration = trial && running.some((test) => isAmong(test, trial.tests)) ? trial : this.plan.always;
    for (const each of this.environments) {
      if (running.length) each[TEST] = stringify([this.tests, this.alteration && { ...this.alteration, tests: [] }]);
      else delete each[TEST];
    }
    this.forget();
  }

  currentTrial() {
    try {
      this.trial = this.plan.trials[readFileSync(this.trialFile, "utf8")];
    } catch {
      // No trial has started, or a test has replaced the file system.
    }
    return this.trial;
  }

  // Lets this process, and the workers that it starts, run trials. Returns the file that says which one is running.
  prepareTrials() {
    return (this.trialFile = env[TRIAL] = join(this.folder, `trial-${process.pid}`));
  }

  forget() {
    this.seen = new Set();
    this.calls = new Map();
    this.forced = 0;
  }

  hit(site) {
    if (this.isNew(site * 3)) this.write({ event: "hit", site });
  }

  condition(site, value) {
    if (this.alteration?.site === site) {
      this.countAltered(1);
      return this.alteration.force;
    }
    if (this.isNew(site * 3 + (value ? 1 : 2))) this.write({ event: "condition", site, holds: Boolean(value) });
    return value;
  }

  // No timer can end a loop that never yields, so the markers do. `cost` is the time taken, in conditions.
  countAltered(cost) {
    if ((this.forced += cost) > MOST_FORCED) throw new Error("The alteration made a loop endless.");
  }

  caught(site, error) {
    const value = this.reports && this.described(shownError, error);
    if (this.isNew(`${site} ${value}`)) this.write({ event: "caught", site, value });
  }

  // Wraps the function that is passed to a promise's `catch`.
  handler(site, handle) {
    const runtime = this;
    return function (...args) {
      runtime.caught(site, args[0]);
      return handle.apply(this, args);
    };
  }

  // `mode` says what the call's answer is: what it "returned", the object that it "made", or all that it "yielded".
  begin(site, receiver, given, mode) {
    const call = new Call(this, site, mode);
    if (!this.describing && (call.outer || !this.outerOnly.has(site)) && this.wantsCall(site)) {
      const args = [...receiver, ...Array.prototype.slice.call(given)];
      while (args.length && args.at(-1) === undefined) args.pop();
      call.arguments = this.described(shownAll, args);
    }
    return call.resume(call);
  }

  wantsCall(site) {
    if (!this.reports) return this.alteration?.site === site;
    const count = this.calls.get(site) ?? 0;
    return count < MOST_CALLS && Boolean(this.calls.set(site, count + 1));
  }

  isNew(key) {
    return this.reports && !this.describing && !this.seen.has(key) && Boolean(this.seen.add(key));
  }

  // Calls `describe`, without tracing any of the project's code that it runs.
  described(describe, ...given) {
    const was = this.describing;
    this.describing = true;
    try {
      return describe(...given);
    } finally {
      this.describing = was;
    }
  }

  write(event, tests = this.tests) {
    for (const test of !event ? [] : tests.length ? tests : [null]) this.unwritten += `${stringify({ ...event, test })}\n`;
    if (!this.unwritten) return;
    try {
      this.file ??= openSync(join(this.folder, `node-${process.pid}-${threadId}.jsonl`), "a");
      writeSync(this.file, this.unwritten);
      this.unwritten = "";
    } catch {
      // A test has replaced the file system. The next event tries again.
    }
  }
}

// A NUL character in `wanted` stands for any one word or number.
function fits(given, wanted) {
  if (!wanted.includes("\0")) return given === wanted;
  const pieces = wanted.split("\0").map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${pieces.join("[\\w.+-]*")}$`).test(given);
}

// One call of a marked function. `arguments` is set only if the call is to be reported or altered.
class Call {
  constructor(runtime, site, mode) {
    this.runtime = runtime;
    this.site = site;
    this.mode = mode;
    this.tests = runtime.tests;
    this.alteration = runtime.alteration;
    this.outer = runtime.depth === 0;
    this.isRunning = this.raised = false;
    this.value = this.arguments = undefined;
    this.yielded = mode === "yielded" ? [] : null;
  }

  returns(value) {
    return (this.value = value);
  }

  threw(error) {
    this.raised = true;
    return (this.value = error);
  }

  yields(value) {
    if (this.yielded?.length < MOST_CALLS) this.yielded.push(value);
    return this.pause(value);
  }

  pause(value) {
    if (this.arguments !== undefined) this.runtime.hit(this.site); // it may never end
    if (this.isRunning) this.runtime.depth--;
    this.isRunning = false;
    return value;
  }

  resume(value) {
    if (!this.isRunning) this.runtime.depth++;
    this.isRunning = true;
    return value;
  }

  // True if the function must return `this.value` in place of its own answer.
  end() {
    if (this.isRunning) this.runtime.depth--;
    this.isRunning = false;
    if (this.arguments === undefined || (this.alteration && !fits(this.arguments, this.alteration.arguments))) return false;
    if (!this.raised && isPromise(this.value) && typeName(this.value) === "Promise") {
      this.runtime.hit(this.site);
      this.value = then.call(this.value, (value) => this.answer(false, value), (error) => this.answer(true, error));
    } else {
      this.value = this.answer(this.raised, (!this.raised && this.yielded) || this.value);
    }
    return Boolean(this.alteration);
  }

  // Reports the answer; or, if the call is altered, returns or throws the wrong one.
  answer(raised, value) {
    const { runtime, site, outer } = this;
    const wrongOnes = () => runtime.described(wrongAnswers, raised, value, this.mode);
    if (this.alteration) {
      runtime.countAltered(10);
      const [throws, answer] = wrongOnes()[this.alteration.answer] ?? [raised, value];
      if (throws) throw answer;
      return answer;
    }
    const shown = ([throws, answer], isWrong) => (!throws ? shownAll([answer]) : isWrong ? shownWrongError(answer) : shownError(answer));
    const answers = [[raised, value], ...(outer && runtime.plan.list_wrong_answers ? wrongOnes() : [])];
    const [own, ...wrong] = runtime.described(() => answers.map(shown));
    runtime.write({ event: "call", site, outer, arguments: this.arguments, raised, value: own, wrong }, this.tests);
    return undefined;
  }
}

function isAmong(test, wanted) {
  const name = stringify(test.name);
  const isIt = (one) => (!one.row || one.row === test.row) && `${test.path}`.endsWith(sep + one.path) && stringify(one.name) === name;
  return wanted.some(isIt);
}

// Makes the runtime a hidden global, here and in every sandbox that is made later.
function install(folder) {
  const runtime = new Runtime(folder);
  const expose = (scope) => Object.defineProperty(scope, "__truegreen", { value: runtime, configurable: true, writable: true });
  const vm = require("vm");
  const { createContext } = vm;
  vm.createContext = (...args) => {
    const context = createContext(...args);
    return Object.isExtensible(context) ? expose(context) : context;
  };
  expose(globalThis);
  return runtime;
}

module.exports = { install };
