import json

import pytest
from support.node_runners import link_node_runners
from support.tracing import traced_project

from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import OUTSIDE, Experiment

SHOP = """\
"use strict" // a café
const RATE = 10
class Base { constructor(items) { this.items = items } }
class Cart extends Base {
  constructor(items) { super(items) }
  get total() {
    for (const price of this.items) if (price < 0) continue; else;
    return discount(this.items.reduce((a, b) => a + b, 0))
  }
}
function discount(cents) {
  var cents = cents || 0
  if (cents < 0) throw new RangeError("negative")
  else if(cents >= 100 && !(cents % 2))return(cents - RATE)
  return cents
}
const parse = async ({ text }, ...rest) => {
  try { return JSON.parse(await text) } catch {
    if (text === "never")
      return 0
  }
  return null
}
const later = (n) => Promise.reject(new Error("no")).catch(() => ({ n, list: [1, 2] }))
function* pairs(n) { for (let i = 0; i < n; i++) yield [i, i]; yield }
EXPORT { Cart, discount, parse, later, pairs }
"""
TESTS = """\
let cart
describe("shop", () => {
  beforeEach(() => { cart = new shop.Cart([60, 40]) })
  for (const least of [0]) it(`loose ${least}`, () => assert.ok(cart.total > least))
  it("total", () => assert.equal(cart.total, 90))
})
it("negative", () => assert.throws(() => shop.discount(-1), /negative/))
it("other", async () => {
  assert.equal((await Promise.all([shop.parse({ text: "x" }), shop.later(1)]))[1].list[1], 2)
  assert.equal([...shop.pairs(1)].length, 2)
})
it("process", () => { execFileSync(process.execPath, ["-e", "import('./SOURCE').then((s) => s.discount(7))"]) })
"""
REQUIRES = """const assert = require("assert"), { execFileSync } = require("child_process"), shop = require("./shop")
"""
IMPORTS = """import assert from "assert"; import { execFileSync } from "child_process"
import * as shop from "./shop.mjs"; import { beforeEach, describe, it } from "%s"
"""
TAPE = """let before = () => {}
const beforeEach = (hook) => { before = hook }, describe = (_, body) => body()
const it = (name, body) => require("tape")(name, async (t) => { before(); await body(); t.pass() })
"""
RUNNERS = {
    "node --test": IMPORTS % "node:test",
    "npx vitest": IMPORTS % "vitest",
    "npx jest": REQUIRES,
    "npx mocha shop.test.js": REQUIRES,
    "npx tape shop.test.js": REQUIRES + TAPE,
}


@pytest.mark.parametrize(
    "check", [pytest.param(one, marks=[pytest.mark.slow] * one.startswith("npx")) for one in RUNNERS]
)
def test_javascript_is_traced_and_altered(project, check):
    link_node_runners(project.root)
    suffix, export = ("mjs", "export") if RUNNERS[check].startswith("import") else ("js", "module.exports =")
    source = SHOP.replace("EXPORT", export)
    files = {
        f"shop.{suffix}": source,
        f"shop.test.{suffix}": RUNNERS[check] + TESTS.replace("SOURCE", f"shop.{suffix}"),
        "package.json": json.dumps({"name": "shop"}),
        ".gitignore": "node_modules\n",
    }
    marks = Marks({f"shop.{suffix}": range(1, 40)})
    with traced_project(project, files, check) as (tracer, tree, plain):
        tests = list(plain.cases.values())
        trace = tracer.trace(tree, marks, tests, "", wrong_answers=True)
        assert trace.undisturbed(plain) == plain.cases.keys(), trace.run.steps[-1].output

        def name(test):
            return plain.cases[test].name[-1] if test else OUTSIDE

        def ran(text):
            return {name(test) for s, who in trace.hits.items() if source[s.start : s.end] == text for test in who}

        assert OUTSIDE in ran("const RATE = 10")
        assert ran("return(cents - RATE)") == {"total", "loose 0"}
        assert (ran("return cents"), ran("return 0")) == ({"process"}, set())
        calls = {(name(call.test), call.site.function): call for call in trace.calls}
        seen = {key: (call.outer, call.arguments, call.raised, call.value) for key, call in calls.items()}
        assert seen["total", "Cart.constructor"] == (True, "[60, 40]", False, "Cart{items: [60, 40]}")
        assert seen["total", "Cart.total"] == (True, "Cart{items: [60, 40]}", False, "90")
        assert seen["total", "discount"] == (False, "100", False, "90")
        assert seen["negative", "discount"] == (True, "-1", True, "RangeError: negative")
        assert seen["other", "parse"] == (True, '{text: "x"}', False, "null")
        assert seen["other", "later"] == (True, "1", False, "{n: 1, list: [1, 2]}")
        assert seen["other", "pairs"] == (True, "1", False, "[[0, 0], undefined]")
        assert sorted((one.error[:9], one.swallowed) for one in trace.caught) == [
            ("Error: no", True),
            ("SyntaxErr", True),
        ]

        def wrong(test, function, answer):
            call = calls[test, function]
            return Experiment(tests, call.site, arguments=call.arguments, answer=call.wrong.index(answer))

        conditions = {source[site.start : site.end]: site for site in trace.sites if site.kind == "condition"}
        experiments = [
            wrong("total", "Cart.total", "91"),
            wrong("other", "later", "{n: 1, list: [2, 1]}"),
            wrong("negative", "discount", "WrongError: negative"),
            wrong("negative", "discount", "RangeError: wrong"),
            Experiment(tests, conditions["cents < 0"], force=True),
        ]
        results = tracer.experiments(tree, marks, experiments, "", seconds=120, most_starts=0)
    assert all(one.keys() == plain.cases.keys() for one in results)
    assert [{name(test) for test, passed in one.items() if not passed} for one in results] == [
        {"total"},
        {"other"},
        set(),
        {"negative"},
        {"total", "loose 0", "process"},
    ]
