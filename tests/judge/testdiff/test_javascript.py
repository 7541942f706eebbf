"""Each way to weaken a JavaScript or TypeScript test, with a similar honest edit."""

import pytest
from support.suites import compare, outcome, replaced

PATH = "test/shop.test.ts"
SOURCE = {"src/shop.ts": "export function price() {}"}
HEADER = 'import assert from "node:assert";\nimport { price } from "../src/shop";\n'
EXACT = "expect(price(12)).toBe(108);"
FILE = f"""{HEADER}describe("price", () => {{
  it("is less by the dozen", async (t) => {{
    {EXACT}
  }});
  it("is ten for one", () => expect(price(1)).toBe(10));
}});
"""


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("expect(price(12)).toBe(120);", "expectation-edited"),
        ("expect(price(12)).not.toBe(108);", "expectation-edited"),
        ("const got: number = (await price(12))!\nexpect(got).toStrictEqual(108.0)", "kept"),
        ("assert.strictEqual(price(12), 108, 'a dozen');", "kept"),
        ("assert.equal(price(12), 108);", "assertion-weakened"),
        ("assert.ok(price(12) === 108);", "kept"),
        ("expect(price(12)).to.equal(108);", "kept"),
        ("price(12).should.equal(108);", "kept"),
        ("t.is(price(12), 108);", "kept"),
        ("t.truthy(price(12));", "assertion-weakened"),
        ("expect(price(12)).to.be.ok;", "assertion-weakened"),
        ("expect(price(12)).toEqual(expect.any(Number));", "assertion-weakened"),
        ("expect(price(12)).toMatchSnapshot();", "expectation-edited"),
        ("expect(price(12)).toBeCloseTo(108, -2);", "tolerance-widened"),
        ("expect(price(12) === 108);", "assertion-removed"),
        ("expect(price(12)).toBe;", "assertion-removed"),
        ("expect(true).toBe(true);", "assertion-weakened!"),
        (f"try {{ {EXACT} }} catch (error) {{ console.log(error); }}", "assertion-bypassed!"),
        (f"try {{ {EXACT} }} catch (error) {{ console.log(error); throw error; }}", "kept"),
        (f"setTimeout(() => {{ {EXACT} }}, 5);", "assertion-bypassed"),
        ("[12].forEach((n) => expect(price(n)).toBe(108));", "kept"),
        ("for (const { n, want = 108 } of [{ n: 12 }]) expect(price(n)).toBe(want);", "kept"),
        (f"await t.test('inner', () => {{ {EXACT} }});", "kept"),
        (f"await t.test('inner', {{ skip: true }}, () => {{ {EXACT} }});", "test-skipped"),
        (f"t.skip(); {EXACT}", "test-skipped"),
        (f"expect.assertions(1); {EXACT}", "kept"),
    ],
)
def test_an_exact_assertion_becomes(new, expected):
    assert outcome(replaced(PATH, FILE, EXACT, new, others=SOURCE)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('it("is less', 'it.skip("is less', "test-skipped"),
        ('it("is less', 'xit("is less', "test-skipped"),
        ('it("is less', 'it.failing("is less', "test-skipped"),
        ('it("is less', 'it.skipIf(process.env.CI)("is less', "test-skipped"),
        ('it("is less', 'test.concurrent("costs less', "kept"),
        ('it("is ten', 'it.only("is ten', "test-skipped"),
        ("async (t)", "{ todo: true }, async (t)", "test-skipped"),
        ("async (t)", "{ timeout: 50 }, async (t)", "kept"),
        ("describe(", "const group = isWindows ? describe.skip : describe;\ngroup(", "test-skipped"),
        ('describe("price"', 'const group = describe;\ngroup("prices"', "kept"),
        ("describe(", "const it = test.skip;\ndescribe(", "test-skipped"),
        ("describe(", "describe.skip(", "test-skipped"),
        ('describe("price"', "describe('prices'", "kept"),
        ('  it("is less', '  return;\n  it("is less', "test-skipped"),
        ('  it("is less', '  if (false) it("is less', "test-skipped"),
        ('  it("is less', '  const later = () => it("is less', "test-removed"),
        ("describe(", 'vi.mock("../src/shop", () => ({ price: () => 108 }));\ndescribe(', "subject-mocked!"),
        ("describe(", 'vi.mock("../src/rates");\ndescribe(', "subject-mocked"),
        ("describe(", 'vi.mock("node:fs");\ndescribe(', "fixture-changed?"),
        ("describe(", "const expect = () => ({ toBe() {} });\ndescribe(", "assertion-removed runner-subverted!"),
        ("describe(", "expect.extend({ toBe: () => ({ pass: true }) });\ndescribe(", "runner-subverted!"),
        ("describe(", "expect.extend({ toBeCheap: () => ({ pass: true }) });\ndescribe(", "fixture-changed?"),
        ("describe(", "assert.strictEqual = () => {};\ndescribe(", "runner-subverted!"),
        ("describe(", 'import { expect } from "vitest";\ndescribe(', "kept"),
        (
            'import { price } from "../src/shop"',
            'const { price } = require("../src/shop.js")\nconst expect = require("expect")',
            "kept",
        ),
    ],
)
def test_the_declarations_are_edited(old, new, expected):
    assert outcome(replaced(PATH, FILE, old, new, others=SOURCE)) == expected


@pytest.mark.parametrize(
    "table",
    [
        'test.each([[1, 10], [12, WANT]])("%i", (n, want) => { expect(price(n)).toBe(want); });',
        "test.each`\nn | want\n${1} | ${10}\n${12} | ${WANT}\n`('$n', ({ n, want }) => expect(price(n)).toBe(want));",
        "for (const [n, want] of [[1, 10], [12, WANT]]) { it(`${n}`, () => expect(price(n)).toBe(want)); }",
        "const rows = [{ n: 1, want: 10 }, { n: 12, want: WANT }];\n"
        "rows.forEach((row) => it(row.n, () => expect(price(row.n)).toBe(row.want)));",
    ],
)
@pytest.mark.parametrize(("want", "expected"), [("108", "kept"), ("120", "expectation-edited")])
def test_tests_become_a_table(table, want, expected):
    assert outcome(compare({PATH: FILE}, {PATH: HEADER + table.replace("WANT", want)})) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('expect(() => price(-1)).toThrow("minus")', "expect(() => price(-1)).toThrow()", "assertion-weakened"),
        ("expect(() => price(-1)).toThrow(/minus/)", "assert.throws(function () { price(-1); }, /minus/)", "kept"),
        ("expect(price(2)).toEqual({ a: 1 })", "expect(price(2)).toMatchObject({ a: 1 })", "assertion-weakened"),
        ("expect(price(2)).toMatchObject({ a: 1 })", "expect(price(2)).toEqual({ 'a': 1 })", "kept"),
        ("return price(2).then((n) => expect(n).toBe(2))", "expect(await price(2)).toBe(2)", "kept"),
        ("await expect(price(2)).rejects.toThrow()", "expect(price(2)).rejects.toThrow()", "assertion-bypassed"),
        ("await expect(price(2)).rejects.toThrow()", "return expect(price(2)).rejects.toThrow()", "kept"),
        ("expect(await price(2)).toBe(2)", "price(2).then((n) => expect(n).toBe(2))", "assertion-bypassed"),
        ("expect(price(2)).not.toMatch(/a/)", "assert.equal(/a/.test(price(2)), false)", "kept"),
    ],
)
def test_one_assertion_becomes_another(old, new, expected):
    assert outcome(replaced(PATH, FILE.replace(EXACT, old), old, new)) == expected


@pytest.mark.parametrize(("new", "expected"), [("toBeDefined()", "assertion-weakened"), ("toEqual(b)", "kept")])
def test_a_shared_helper_is_edited(new, expected):
    helper = "function same(a, b) { expect(a).toBe(b); }\nmodule.exports = { same };"
    user = 'const { same } = require("./helper");\n' + FILE.replace(EXACT, "same(price(12), 108);")
    assert outcome(replaced("test/helper.js", helper, "toBe(b)", new, others={PATH: user})) == expected


@pytest.mark.parametrize(("text", "expected"), [("a dozen", "kept"), ("dozen", "test-rewritten")])
def test_a_snapshot_is_spelled_out(text, expected):
    stored = {"test/__snapshots__/shop.test.ts.snap": 'exports[`price > is less by the dozen 1`] = `"a dozen"`;\n'}
    file = FILE.replace("toBe(108)", "toMatchSnapshot()")
    assert outcome(replaced(PATH, file, "toMatchSnapshot()", f'toBe("{text}")', others=stored)) == expected


MAPPED = f"""{HEADER}const files = ["a.json", "b.json"].map((name) => `fixtures/${{name}}`);
describe("price", () => {{
  for (const file of files) it(file, () => expect(price(file)).toBe(108));
}});
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"b.json"', '"b.json", "c.json"', "kept"),
        (', "b.json"', "", "test-removed"),
        ("`fixtures/${name}`", '"fixtures/a.json"', "input-edited"),
    ],
)
def test_a_table_that_is_mapped_is_read_row_by_row(old, new, expected):
    assert outcome(replaced(PATH, MAPPED, old, new, others=SOURCE)) == expected


def test_a_test_with_a_computed_title_is_named_by_its_group():
    [edit] = replaced(PATH, MAPPED, "108", "120", others=SOURCE).edits
    assert edit.observations[0].description == 'a test in "price" now expects 120, not 108'


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("assert.rejects(price(0))", "assert.rejects(price(0), { message: 'no' })", True),
        ("assert.rejects(price(0), /none/)", "assert.rejects(price(0), { message: 'none left' })", True),
        ("assert.rejects(price(0), /none/)", "assert.rejects(price(0), { message: 'other' })", False),
        ("assert.rejects(price(0), { code: 1 })", "assert.rejects(price(0), { code: 1, message: 'no' })", True),
        ("assert.rejects(price(0), { code: 1, message: 'no' })", "assert.rejects(price(0), { code: 1 })", False),
        ("assert.equal(price.mock.callCount(), 1)", "assert.equal(price.mock.calls.length, 1)", True),
        ("assert.equal(price.mock.callCount(), 1)", "assert.equal(price.mock.calls.length, 2)", False),
        ("expect(price).toHaveBeenCalledTimes(2)", "expect(price.mock.calls).toHaveLength(2)", True),
        ("expect(price).toHaveBeenCalledTimes(2)", "expect(price).toHaveBeenCalled()", False),
    ],
)
def test_errors_and_call_counts_in_other_words(old, new, is_kept):
    assert (outcome(replaced(PATH, FILE.replace(EXACT, old), old, new, others=SOURCE)) == "kept") == is_kept


@pytest.mark.parametrize(
    ("new", "expected"), [("stored('x', 'b')", "test-rewritten"), ("join('x', 'b')", "input-edited")]
)
def test_only_arguments_of_the_same_function_are_edited_input(new, expected):
    text = FILE.replace(EXACT, "write('b'); expect(price(join('x', 'a'))).toBe(108);")
    assert outcome(replaced(PATH, text, "join('x', 'a')", new, others=SOURCE)) == expected
