// Writes the journal of a JavaScript test run, and reads which tests to run.
"use strict";

// Keep our own references, since tests may mock these.
const { existsSync, openSync, readFileSync, realpathSync, writeSync } = require("fs");
const { Buffer } = require("buffer");
const { join, sep } = require("path");
const { fileURLToPath } = require("url");
const { stringify } = JSON;
const { recordErrors } = require("./reporter_errors.cjs");

const REPORTS = "TRUEGREEN_REPORTS";

// While a journal is open, runs started by tests, in this process or its children, do not report.
function openJournal(runner) {
  const folder = process.env[REPORTS];
  if (!folder || !existsSync(folder)) return null;
  delete process.env[REPORTS];
  const file = openSync(join(folder, `${runner}-${process.hrtime.bigint()}-${process.pid}.jsonl`), "a");
  const wellFormed = (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value);
  const write = recordErrors((event, fields) => writeSync(file, `${stringify({ event, ...fields }, wellFormed)}\n`));
  const close = () => {
    write("end");
    process.env[REPORTS] = folder;
  };
  return { folder, write, close, files: wantedFiles(folder), added: addedFiles(folder) };
}

// The files to run, or null for all. Titles are often computed from a test's values, so they cannot select tests.
function wantedFiles(folder) {
  const selection = join(folder, "only.json");
  if (!existsSync(selection)) return null;
  return [...new Set(JSON.parse(readFileSync(selection, "utf8")).map((entry) => entry.path))];
}

// New files, which run in place of whatever the command names. Null if there are none.
function addedFiles(folder = process.env[REPORTS]) {
  return folder && existsSync(join(folder, "added.txt")) ? wantedFiles(folder) : null;
}

// The trials of a traced run. Null in any other run.
function traceTrials() {
  const trials = globalThis.__truegreen && require("./trace_trials.cjs");
  return trials?.hasTrials ? trials : null;
}

function isWanted(files, file) {
  const real = existsSync(file) ? realpathSync(file) : file;
  return files.some((wanted) => real === wanted || real.startsWith(wanted + sep));
}

function toPath(place) {
  return place.startsWith("file://") ? fileURLToPath(place) : place;
}

// An error's message and stack frames, without source code. A test may throw any value, even one with no text.
function describe(error) {
  try {
    return describeReadable(error);
  } catch {
    return { message: "A value was thrown that cannot be shown.", frames: [], mismatch: false };
  }
}

function describeReadable(error) {
  const stack = String(typeof error === "string" ? error : error?.stack || "");
  const places = stack.matchAll(/^(?:\s+at (?:.*? \(|async )?)?((?:file:\/\/)?\/.+?)(?:\?\S*?)?:(\d+)(?::\d+)?\)?$/gm);
  const frames = [...places].slice(0, 100).map(([, place, line]) => [toPath(place), Number(line)]);
  const words = error?.message === undefined ? String(error) : `${error.name || "Error"}: ${error.message}`;
  const message = words.replace(/\x1b\[[\d;]*m/g, "").replace(/\n\s+at .*(:\d+\)?|<anonymous>\))(?=\n|$)/g, "");
  return { message: message.slice(0, 20000), frames, mismatch: /^(\w*AssertionError|Error: expect[.(])/.test(message) };
}

// Combines the errors of one test.
function describeAll(errors, one = describe) {
  const described = errors.map((error) => one(error));
  return { ...described[0], message: described.map((each) => each.message).join("\n") };
}

module.exports = { addedFiles, describe, describeAll, isWanted, openJournal: recordErrors(openJournal), toPath, traceTrials };
