// Tells the trace's runtime which of jest's tests is running, from the events that jest-circus gives to the environment.
"use strict";

const Module = require("module");

function install(runtime) {
  const load = Module._load;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    const runFile = /jest-circus[\\/](build[\\/])?runner(\.js)?$/.test(request) && (loaded.default ?? loaded);
    if (typeof runFile !== "function") return loaded;
    return (...args) => {
      watch(runtime, args[2], args[4]);
      return runFile(...args);
    };
  };
}

function watch(runtime, environment, path) {
  const own = environment.handleTestEvent;
  let running;
  runtime.environments[1] = environment.global.process.env; // the sandbox has a copy
  runtime.forget();
  environment.handleTestEvent = function ({ name, test }) {
    // Concurrent tests run before their turn, so they are not traced.
    if (name === "test_start" && !test.concurrent) runtime.startTest((running = { path, name: titles(test) }));
    if (name === "test_done" || name === "test_skip" || name === "test_todo") runtime.endTest(running);
    return own?.apply(this, arguments);
  };
}

const titles = (each) => (each.parent ? [...titles(each.parent), String(each.name)] : []);

module.exports = { install };
