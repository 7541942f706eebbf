from support.needs import need_program
from support.tracing import traced_project

from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import OUTSIDE, Experiment

SHOP = """\
package shop // a café

import ("errors"; "strconv")

type Flag bool
type Cart[T ~int] struct{ items []T }

var rate = func() int { return 10 }()

func New(items ...int) *Cart[int] { return &Cart[int]{items} }

func (c *Cart[T]) Total() (_ int, err error) {
	sum := 0
rows:
	for _, price := range c.items {
		switch { case price < 0: continue rows; default: sum += int(price) }
	}
	return Discount(sum, true)
}

func Discount(cents int, on Flag) (int, error) {
	if cents < 0 {
		return 0, errors.New("negative")
	} else if on && cents >= 100 { return cents - rate, nil }
	return cents, nil
}

func Parse(text string) map[string]int {
	n, err := strconv.Atoi(text)
	if err != nil { n = 7 }
	return map[string]int{"n": n}
}

func Safe(int) { defer func() { recover() }(); must() }
func must() { panic("no") }
"""
TESTS = """\
package shop_test

import ("fmt"; "testing"; "example.com/shop")

func TestTotal(t *testing.T) {
	for name, check := range map[string]func(int) bool{
		"exact": func(n int) bool { return n == 90 }, "loose one": func(n int) bool { return n > 0 },
	} {
		check := check
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if n, _ := shop.New(60, 40).Total(); !check(n) { t.Fail() }
		})
	}
}

func TestNegative(t *testing.T) {
	t.Parallel()
	done := make(chan error)
	go func() { _, err := shop.Discount(-1, false); done <- err }()
	if (<-done).Error() != "negative" { t.Fail() }
}

func TestSafe(*testing.T) { shop.Safe(1) }

func ExampleParse() {
	fmt.Println(shop.Parse("x")["n"])
	// Output: 7
}
"""


def test_go_is_traced_and_altered(project):
    need_program("go")
    files = {"go.mod": "module example.com/shop\n\ngo 1.18\n", "shop.go": SHOP, "shop_test.go": TESTS}
    marks = Marks({"shop.go": range(1, 40)})
    with traced_project(project, files, "go test ./...") as (tracer, tree, plain):
        tests = list(plain.cases.values())
        trace = tracer.trace(tree, marks, tests, "", wrong_answers=True)
        assert trace.undisturbed(plain) == plain.cases.keys(), trace.run.steps[-1].output

        def name(test):
            return plain.cases[test].row or plain.cases[test].name[0] if test else OUTSIDE

        def ran(text):
            return {name(test) for s, who in trace.hits.items() if SHOP[s.start : s.end] == text for test in who}

        assert (ran("return 10"), ran("return cents, nil")) == ({OUTSIDE}, set())
        assert ran("return cents - rate, nil") == {"TestTotal", "exact", "loose_one"}
        calls = {(name(call.test), call.site.function): call for call in trace.calls}
        seen = {key: (call.outer, call.arguments, call.raised, call.value) for key, call in calls.items()}
        assert seen["exact", "Cart.Total"] == (True, "&Cart[int]{items: [60, 40]}", False, "90, nil")
        assert seen["exact", "Discount"] == (False, "100, true", False, "90, nil")
        assert seen["TestNegative", "Discount"] == (True, "-1, false", True, "*errors.errorString: negative")
        assert seen["TestSafe", "must"] == (False, "", True, 'panic: "no"')
        assert sorted((name(one.test), one.error[:9], one.swallowed) for one in trace.caught) == [
            ("ExampleParse", "*strconv.", True),
            ("TestSafe", 'panic: "n', True),
        ]

        def wrong(test, function, answer):
            call = calls[test, function]
            return Experiment(tests, call.site, arguments=call.arguments, answer=call.wrong.index(answer))

        conditions = {SHOP[site.start : site.end]: site for site in trace.sites if site.kind == "condition"}
        experiments = [
            wrong("exact", "Cart.Total", "91, nil"),
            wrong("exact", "New", "&Cart[int]{items: [40, 60]}"),
            wrong("ExampleParse", "Parse", '{"n": 8}'),
            wrong("TestNegative", "Discount", "truegreen.wrongError: negative"),
            wrong("TestSafe", "Safe", 'panic: "wrong"'),
            Experiment(tests, conditions["on"], force=False),
        ]
        results = tracer.experiments(tree, marks, experiments, "", seconds=120, most_starts=0)
    assert results[0].keys() == plain.cases.keys()
    assert [{name(test) for test, passed in one.items() if not passed} for one in results] == [
        {"TestTotal", "exact"},
        set(),
        {"ExampleParse"},
        set(),
        {"TestSafe"},
        {"TestTotal", "exact"},
    ]
