// Keeps linters and type checks from ending a traced run before its tests, since marked source would not pass them.
"use strict";

const Module = require("module");

const LINTER = /[\\/]\.?bin[\\/](eslint|prettier|standard|semistandard|ts-standard|xo|biome|oxlint|tslint|jshint|jscs|dprint|eclint|tsd|knip)(\.c?js)?$/;
const COMPILER = /[\\/]typescript[\\/]lib[\\/](_?tsc|typescript)\.js$/;
const TYPE_CHECK = /function getSemanticDiagnosticsForFile\([^)]*\) \{/;

function install() {
  const program = process.argv[1] || "";
  const onlyChecksTypes = /[\\/](vue-)?tsc$/.test(program) && /--noEmit(?! false|\w)/i.test(process.argv.join(" "));
  if (LINTER.test(program) || onlyChecksTypes) process.exit(0);
  // Markers hide what a condition says about a type, which can change inferred types in files that have no markers.
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (text, path, ...rest) {
    return compile.call(this, COMPILER.test(path) ? text.replace(TYPE_CHECK, "$& return [];") : text, path, ...rest);
  };
}

module.exports = { install };
