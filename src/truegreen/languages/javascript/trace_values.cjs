// Writes a value as text that is the same in every run. It calls no getter, and works on values from any sandbox.
"use strict";

const { Buffer } = require("buffer"); // a test may remove the global
const { types } = require("util");
const { createHash } = require("crypto");

const { stringify } = JSON;
const LONGEST = 300;
const DEEPEST = 5;
const MOST_PARTS = 400; // of one value, however they are nested
const TEMPORARY_NAME = /(?<=\/(?:tmp|T)\/[\w.-]*)[A-Za-z0-9]{6}(?![\w.-])/g;
const HANDLE_FIELDS = ["_handle", "_readableState", "_writableState", "_idleStart"]; // sockets, streams and timers
const DEBUG_FIELD = /^_(owner|store|debug\w+)$/; // of a React element

function shownAll(values) {
  const budget = { left: MOST_PARTS };
  return stable(values.map((value) => text(value, [], budget)).join(", "));
}

function shownError(error) {
  return isError(error) ? stable(errorText(error)) : shownAll([error]);
}

// With its fields, since a wrong error may differ from the right one in those alone.
function shownWrongError(error) {
  const fields = isError(error) ? fieldsOf(error).filter(([key]) => key !== "message") : [];
  return fields.length ? `${shownError(error)} ${shownAll([Object.fromEntries(fields)])}` : shownError(error);
}

function isError(value) {
  if (typeof value !== "object" || value === null || types.isProxy(value)) return false;
  return types.isNativeError(value) || prototypesOf(value).some((each) => ownTypeName(each) === "Error");
}

function prototypesOf(value) {
  const found = [];
  for (let each = Object.getPrototypeOf(value); each; each = Object.getPrototypeOf(each)) found.push(each);
  return found;
}

// An object's own enumerable data properties, as pairs.
function fieldsOf(value) {
  const fields = Object.keys(value).slice(0, MOST_PARTS).map((key) => [key, Object.getOwnPropertyDescriptor(value, key)]);
  return fields.filter(([key, field]) => "value" in field && !DEBUG_FIELD.test(key)).map(([key, field]) => [key, field.value]);
}

const own = (value, key) => (value ? Object.getOwnPropertyDescriptor(value, key)?.value : undefined);
const ownTypeName = (prototype) => own(own(prototype, "constructor"), "name");
const typeName = (value) => String(prototypesOf(value).map(ownTypeName).find(Boolean) ?? "Object");
const isHandle = (value) => HANDLE_FIELDS.some((key) => Object.hasOwn(value, key));

function errorText(error) {
  const name = own(error, "name") ?? typeName(error);
  try {
    return `${name}: ${error.message}`;
  } catch {
    return String(name);
  }
}

function stable(whole) {
  const cut = whole.replace(TEMPORARY_NAME, "");
  const digest = () => createHash("sha256").update(cut).digest("hex").slice(0, 8);
  return Buffer.from(cut.length <= LONGEST ? cut : `${cut.slice(0, LONGEST)}... #${digest()}`).toString();
}

function text(value, around, budget) {
  if (--budget.left < 0 || around.length > DEEPEST || around.includes(value)) return "...";
  if (typeof value === "string") return stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (Object(value) !== value) return Object.is(value, -0) ? "-0" : String(value);
  if (types.isProxy(value)) return "<Proxy>";
  try {
    return objectText(value, (part) => text(part, [...around, value], budget));
  } catch {
    return "<object>";
  }
}

function objectText(value, inner) {
  if (typeof value === "function") return `function ${own(value, "name") ?? ""}`.trim();
  if (isError(value)) return errorText(value);
  if (Array.isArray(value)) return `[${firstOf(Array.prototype.values.call(value)).map(inner).join(", ")}]`;
  const name = typeName(value);
  if (types.isDate(value)) return `Date(${new Date(Date.prototype.getTime.call(value)).toJSON()})`;
  if (types.isRegExp(value)) return RegExp.prototype.toString.call(value);
  if (name === "URL" || name === "URLSearchParams" || types.isBoxedPrimitive(value)) return `${name}(${String(value)})`;
  if (types.isTypedArray(value)) return `${name}[${firstOf(Uint8Array.prototype.values.call(value)).join(", ")}]`;
  if (types.isSet(value)) return `${name}{${firstOf(Set.prototype.values.call(value)).map(inner).sort().join(", ")}}`;
  if (types.isMap(value)) {
    const entries = firstOf(Map.prototype.entries.call(value));
    return `${name}{${entries.map(([key, item]) => `${inner(key)} => ${inner(item)}`).join(", ")}}`;
  }
  if (isHandle(value)) return `<${name}>`;
  return `${name === "Object" ? "" : name}{${fieldsOf(value).map(([key, item]) => `${key}: ${inner(item)}`).join(", ")}}`;
}

function firstOf(items) {
  const found = [];
  for (const item of items) if (found.push(item) >= MOST_PARTS) break;
  return found;
}

module.exports = { fieldsOf, isError, isHandle, ownTypeName, prototypesOf, shownAll, shownError, shownWrongError, typeName };
