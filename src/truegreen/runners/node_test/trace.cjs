// Tells the trace's runtime which of node:test's tests are running. Their class is private, but an async hook sees it.
"use strict";

const { importsRunner } = require("./reporter.cjs");

function install(runtime) {
  if (!process.env.NODE_TEST_CONTEXT && !process.execArgv.includes("--test") && !importsRunner(process.argv[1])) return;
  const hook = require("async_hooks").createHook({
    init(_id, type, _trigger, resource) {
      if (type !== "Test" || resource.constructor.name !== "Test") return;
      hook.disable();
      watch(runtime, resource.constructor);
    },
  });
  hook.enable();
}

function watch(runtime, Test) {
  const { run, postRun } = Test.prototype;
  const running = new WeakMap();
  Test.prototype.run = function (...args) {
    if (this.constructor === Test && this.parent) {
      const file = (!process.env.NODE_TEST_CONTEXT && this.loc?.file) || process.argv[1] || "";
      running.set(this, { path: require("../node_common/reporter_journal.cjs").toPath(file), name: titles(this) });
      runtime.startTest(running.get(this));
    }
    return run.apply(this, args);
  };
  Test.prototype.postRun = function (...args) {
    runtime.endTest(running.get(this));
    return postRun.apply(this, args);
  };
}

const titles = (each) => (each.parent ? [...titles(each.parent), String(each.name)] : []);

module.exports = { install };
