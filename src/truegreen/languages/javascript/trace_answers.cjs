// The wrong answers that a call can be made to give. Copies keep their prototypes, which may be from a runner's sandbox.
"use strict";

const { types } = require("util");
const { fieldsOf, isError, isHandle, ownTypeName, prototypesOf, typeName } = require("./trace_values.cjs");

const MOST_FROM_PARTS = 48;
const DEEPEST = 4;
// Objects of these types hold state that a copy would lack.
const NOT_COPIED = /\[native code\]|\.#\w|_classPrivateField|__private(Add|Get)|__classPrivateField/;

// Pairs of whether it is thrown, and the value. Always the same list for the same answer, which is left as it is.
function wrongAnswers(raised, value, mode) {
  if (raised) return [...(mode === "made" ? [] : [[false, undefined]]), ...otherErrors(value).map((error) => [true, error])];
  const values = mode === "returned" ? wrongValues(value, 0) : [];
  return [...values.map((each) => [false, each]), [true, new Error("wrong")]];
}

function otherErrors(error, depth = 0) {
  if (!isError(error)) return wrongValues(error, 1);
  const base = prototypesOf(error).findLast((each) => ownTypeName(each) === "Error") ?? Error.prototype;
  const fields = fieldsOf(error).filter(([key]) => key !== "message");
  const make = (prototype, message, entries = fields) => {
    const made = Object.setPrototypeOf(new Error(message), prototype);
    return Object.defineProperties(made, Object.fromEntries(entries.map(dataField)));
  };
  const hidden = (value) => ({ value, writable: true, configurable: true });
  const otherType = Object.create(base, { constructor: hidden(function WrongError() {}), name: hidden("WrongError") });
  const retyped = make(otherType, error.message);
  delete retyped.name;
  const messages = ["wrong", ...withAWordChanged(String(error.message)).slice(0, 6)];
  const own = Object.getPrototypeOf(error);
  const altered = wrongEntries(fields, depth, false).map((entries) => make(own, error.message, entries));
  return [retyped, ...messages.map((message) => make(own, message)), ...altered];
}

const dataField = ([key, value]) => [key, { value, writable: true, enumerable: true, configurable: true }];

// The near one comes first.
function wrongValues(value, depth) {
  if (value === undefined || value === null) return [value === null ? undefined : null, "wrong"];
  if (typeof value === "boolean") return [!value];
  if (typeof value === "bigint") return [value + 1n, value - 1n, value * 1000n + 1001n];
  if (typeof value === "number") return wrongNumbers(value, depth);
  if (typeof value === "string") return wrongTexts(value, depth);
  if (typeof value !== "object" || depth >= DEEPEST || types.isProxy(value)) return [];
  try {
    return [...wrongObjects(value, depth), ...(depth ? [] : [null])];
  } catch {
    return [];
  }
}

// The steps grow, so that one lies between any two usual tolerances.
function wrongNumbers(value, depth) {
  if (!Number.isFinite(value)) return [0];
  const least = Math.max(Math.abs(value) * 1.1e-6, 1e-7);
  const steps = [1.3e-6, 1.3e-5, 1.3e-4, 1.3e-3, 0.013, 0.037, 0.13, 0.37].filter((step) => step > least);
  const near = Number.isInteger(value) ? [1, -1, ...(depth ? [] : [0.0013])] : [...steps.slice(0, 1).map((step) => -step), ...steps, 1, -1];
  const far = [value * 1000 + 1001, ...(depth ? [] : [0, -value])];
  return [...new Set([...near.map((step) => value + step), ...far])].filter((each) => each !== value);
}

function wrongTexts(text, depth) {
  const otherCase = text === text.toUpperCase() ? text.toLowerCase() : text.toUpperCase();
  const others = [`${text}x`, `x${text}`, ...withAWordChanged(text).slice(0, depth ? 2 : 8), otherCase];
  const empty = text.includes("/") ? [] : [""]; // a test may add to a path and delete the result
  return [...others, ...(depth ? [] : [`${text} `, ...empty]), "wrong"].filter((each) => each !== text);
}

// Each keeps the length, and has a digit for a digit.
function withAWordChanged(text) {
  const other = (last) => (/\d/.test(last) ? (last === "7" ? "8" : "7") : last === "q" ? "z" : "q");
  return [...text.slice(0, 2000).matchAll(/\w\b/g)].map(({ 0: last, index }) => text.slice(0, index) + other(last) + text.slice(index + 1));
}

function wrongObjects(value, depth) {
  const like = (made) => Object.setPrototypeOf(made, Object.getPrototypeOf(value));
  if (isError(value)) return otherErrors(value, depth);
  if (types.isDate(value)) return [1000, 400 * 86400000].map((step) => like(new Date(value.getTime() + step)));
  if (Array.isArray(value)) {
    const named = fieldsOf(value).filter(([key]) => !/^\d+$/.test(key));
    return wrongLists([...value], depth).map((items) => like(Object.assign(items, Object.fromEntries(named))));
  }
  if (types.isTypedArray(value)) {
    return wrongLists([...value], depth).map((items) => like(globalThis[value[Symbol.toStringTag]].from(items)));
  }
  if (types.isSet(value)) return wrongLists([...value], depth, false).map((items) => like(new Set(items)));
  if (types.isMap(value)) return wrongEntries([...value], depth, true).map((entries) => like(new Map(entries)));
  if (!canBeCopied(value)) return [];
  const fields = fieldsOf(value);
  const others = Object.getOwnPropertyDescriptors(value);
  for (const [key] of fields) delete others[key];
  const copy = (entries) => like(Object.create(null, { ...Object.fromEntries(entries.map(dataField)), ...others }));
  return wrongEntries(fields, depth, typeName(value) === "Object").map(copy);
}

function canBeCopied(value) {
  const classes = prototypesOf(value).filter((each) => ownTypeName(each) && ownTypeName(each) !== "Object");
  const hasHiddenState = classes.some((each) => NOT_COPIED.test(Function.prototype.toString.call(each.constructor)));
  return !hasHiddenState && !isHandle(value) && !value[Symbol.toStringTag];
}

function wrongLists(items, depth, isOrdered = true) {
  const changed = wrongParts(items, depth).map(([at, part]) => items.map((item, place) => (place === at ? part : item)));
  const extra = isOrdered && items.length ? items.at(-1) : (wrongValues(items.at(-1), DEEPEST).at(-1) ?? "wrong");
  const other = isOrdered ? items.findIndex((item) => !isSame(item, items[0])) : -1;
  const swapped = other > 0 ? [items.map((item, at) => (at === 0 ? items[other] : at === other ? items[0] : item))] : [];
  return [...changed, [...items, extra], ...(items.length ? [items.slice(0, -1)] : []), ...swapped];
}

function isSame(one, other) {
  return require("util").isDeepStrictEqual(one, other);
}

function wrongEntries(entries, depth, hasFreeKeys) {
  const parts = wrongParts(entries.map(([, item]) => item), depth);
  const changed = parts.map(([at, part]) => entries.map((entry, place) => (place === at ? [entry[0], part] : entry)));
  if (!hasFreeKeys) return changed;
  return [...changed, [...entries, ["wrong", entries.at(-1)?.[1] ?? "wrong"]], ...(entries.length ? [entries.slice(0, -1)] : [])];
}

// Pairs of a position and a wrong value for it. Each chosen part gets one before any gets a second.
function wrongParts(items, depth) {
  const count = Math.min(items.length, MOST_FROM_PARTS);
  const places = Array.from({ length: count }, (_, n) => Math.round((n * (items.length - 1)) / Math.max(count - 1, 1)));
  const choices = places.map((at) => wrongValues(items[at], depth + 1).map((part, rank) => [at, part, rank]));
  return choices.flat().sort((one, other) => one[2] - other[2]).slice(0, MOST_FROM_PARTS);
}

module.exports = { wrongAnswers };
