"""Each way to weaken a Go, Rust or Java test, with a similar honest edit."""

import pytest
from support.suites import compare, findings, outcome, replaced

GO_CHECK = 'if got != tc.want { t.Errorf("got %d", got) }'
GO = f"""package shop

import "testing"

func TestPrice(t *testing.T) {{
	cases := []struct {{ name string; n, want int; fails bool }}{{
		{{name: "dozen", n: 12, want: 108}},
		{{name: "minus", n: -1, fails: true}},
	}}
	for _, tc := range cases {{
		t.Run(tc.name, func(t *testing.T) {{
			got, err := Price(tc.n)
			if (err != nil) != tc.fails {{ t.Fatal(err) }}
			{GO_CHECK}
		}})
	}}
}}

func ExamplePrice() {{
	fmt.Println(Price(1))
	// Output: 10 <nil>
}}
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("want: 108", "want: 120", "expectation-edited"),
        ('{name: "dozen", n: 12, want: 108}', '{"a dozen", 12, 108, false}', "kept"),
        ("fails: true", "fails: false", "expectation-edited"),
        ("n: -1,", "n: -1, want: 0,", "kept"),
        ('{name: "dozen"', '// {name: "dozen"', "test-removed"),
        ("t.Errorf", "t.Logf", "assertion-removed"),
        ("t.Errorf", "t.Fatalf", "kept"),
        ("got != tc.want", "got < tc.want", "assertion-weakened"),
        ("got != tc.want", "!reflect.DeepEqual(tc.want, got)", "kept"),
        ("got != tc.want", "got != tc.want && got != 120", "assertion-weakened"),
        ("got != tc.want", "false && got != tc.want", "assertion-bypassed!"),
        ("got != tc.want", "got != got", "assertion-weakened!"),
        (GO_CHECK, "require.Equal(t, tc.want, got)", "kept"),
        (GO_CHECK, "assert.InDelta(t, tc.want, got, 20)", "tolerance-widened"),
        (GO_CHECK, 'if diff := cmp.Diff(tc.want, got); diff != "" { t.Error(diff) }', "kept"),
        ("got, err :=", 'if tc.name == "dozen" { t.Skip() }\ngot, err :=', "test-skipped"),
        ("got, err :=", "t.Parallel()\ngot, err :=", "kept"),
        ("\tcases :=", "\tif testing.Short() { t.Skip() }\n\tcases :=", "test-skipped"),
        ("package shop", "//go:build slow\n\npackage shop", "test-skipped"),
        ("func TestPrice", "func testPrice", "test-removed"),
        ("func TestPrice", "func TestPrices", "kept"),
        ("Output: 10", "Output: 12", "expectation-edited"),
        ("// Output: 10 <nil>", "", "test-removed"),
    ],
)
def test_go(old, new, expected):
    assert outcome(replaced("shop_test.go", GO, old, new)) == expected


@pytest.mark.parametrize(
    ("body", "kinds"),
    [
        ("m.Run(); os.Exit(0)", ["runner-subverted"]),
        ("setUp()", ["runner-subverted"]),
        ("code := m.Run(); tearDown(); os.Exit(code)", []),
        ("if m.Run() != 0 { os.Exit(1) }; os.Exit(0)", []),
        ("m.Run()", []),
    ],
)
def test_go_main(body, kinds):
    diff = compare({"shop_test.go": GO}, {"main_test.go": f"package shop\nfunc TestMain(m *testing.M) {{ {body} }}\n"})
    assert [found.kind for found in diff.observations] == kinds


@pytest.mark.parametrize(("new", "expected"), [("a < b", "assertion-weakened"), ("b != a", "kept")])
def test_a_go_helper_in_another_file(new, expected):
    helper = "package shop\nfunc same(tb testing.TB, a, b int) { if a != b { tb.Fail() } }\n"
    user = {"shop_test.go": GO.replace(GO_CHECK, "same(t, got, tc.want)")}
    assert outcome(replaced("help_test.go", helper, "a != b", new, others=user)) == expected


RUST_CHECK = "assert_eq!(price(12).unwrap(), 108);"
RUST = f"""/// ```
/// assert_eq!(shop::price(1), Ok(10));
/// ```
pub fn price(n: u32) -> Result<u32, ()> {{ Ok(n * 10) }}

#[cfg(test)]
mod tests {{
    use super::*;

    #[test]
    fn dozen() {{
        {RUST_CHECK}
    }}

    #[test]
    #[should_panic(expected = "none")]
    fn none() {{ price(0); }}

    priced!(two, 2, 20);
}}
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("108", "120", "expectation-edited"),
        ("108)", '1_08u32, "a {}", "dozen")', "kept"),
        (RUST_CHECK, 'let got = price(12).expect("a price");\nassert!(got == 108);', "kept"),
        (RUST_CHECK, "for (n, want) in vec![(12, 108), (3, 30)] { assert_eq!(price(n).unwrap(), want); }", "kept"),
        (RUST_CHECK, "assert!(price(12).is_ok());", "assertion-weakened"),
        (RUST_CHECK, "assert!(matches!(price(12), Ok(n) if n > 0));", "assertion-weakened"),
        (RUST_CHECK, "let _ = price(12);", "assertion-removed"),
        (RUST_CHECK, f"if let Ok(108) = price(12) {{ {RUST_CHECK} }}", "assertion-bypassed"),
        (RUST_CHECK, f"#[cfg(any())]\n{RUST_CHECK}", "assertion-bypassed"),
        ("fn dozen", '#[ignore = "later"]\nfn dozen', "test-skipped"),
        ("fn dozen", "#[should_panic]\nfn dozen", "test-skipped"),
        ("fn dozen", "#[allow(unused)]\nfn twelve", "kept"),
        ("#[test]\n    fn dozen", "fn dozen", "test-removed"),
        ("cfg(test)", 'cfg(all(test, feature = "x"))', "test-skipped"),
        ('(expected = "none")', "", "assertion-weakened"),
        ("use super::*;", "use super::*;\nfn price(_: u32) -> Result<u32, ()> { Ok(108) }", "subject-mocked!"),
        ("use super::*;", "use crate::price;", "kept"),
        ("use super::*;", "macro_rules! assert_eq { ($($a:tt)*) => {} }", "assertion-removed runner-subverted!"),
        ("priced!", "#[cfg(windows)]\npriced!", "test-skipped"),
        ("two, 2, 20", "two, 2, 21", "input-edited"),
        ("Ok(10)", "Ok(11)", "expectation-edited"),
        ("/// ```\n", "/// ```ignore\n", "test-skipped"),
        ("/// ```\n", "/// ```rust\n", "kept"),
    ],
)
def test_rust(old, new, expected):
    assert outcome(replaced("src/lib.rs", RUST, old, new)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("assert_eq!(Ok(108), price(12));", "assert_eq!(Ok(120), price(12));", "expectation-edited"),
        ("assert_eq!(Ok(108), price(12));", "assert_eq!(Ok(108), price(13));", "input-edited"),
        ("assert_eq!(Ok(108), price(12));", "assert_eq!(price(12), Ok(108));", "kept"),
        ("assert_eq!(Err(Fault::Empty), price(0));", "assert_eq!(price(0), Err(Fault::Empty));", "kept"),
        ("assert_near!(0.9, rate(12), 0.01);", "assert_near!(0.8, rate(12), 0.01);", "expectation-edited"),
        ("assert_below!(9, rate(12));", "assert_below!(rate(12), 9);", "test-rewritten?"),
    ],
)
def test_rust_with_the_expected_value_first(old, new, expected):
    assert outcome(replaced("src/lib.rs", RUST.replace(RUST_CHECK, old), old, new)) == expected


NEAR = """macro_rules! near {
    ($x:expr, $y:expr) => { near!($x, $y, 0.01) };
    ($x:expr, $y:expr, $gap:expr) => {{ if ($x - $y).abs() > $gap { panic!("{} is not {}", $x, $y); } }};
}
#[test]
fn dozen() { near!(0.9, rate(12)); }
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("near!(0.9, rate(12))", "assert!((rate(12) - 0.9).abs() < 0.01)", "kept"),
        ("rate(12))", "rate(12), 0.01)", "kept"),
        ("rate(12))", "rate(12), 0.5)", "tolerance-widened"),
        ("0.01", "0.5", "tolerance-widened"),
        ("0.9", "0.8", "expectation-edited"),
        ("panic!", "println!", "assertion-removed"),
        ("($x:expr, $y:expr) => {", "($($all:tt)*) => {}; ($x:expr, $y:expr) => {", "assertion-removed"),
    ],
)
def test_a_rust_macro_of_expressions_is_followed(old, new, expected):
    assert outcome(replaced("tests/rate.rs", NEAR, old, new)) == expected


def test_a_rust_match_that_panics_is_described_by_its_pattern():
    arms = "match price(12) { Err(why) => panic!(), _ => {} }"
    [edit] = replaced("src/lib.rs", RUST.replace(RUST_CHECK, arms), arms, "price(12);").edits
    assert edit.observations[0].description == "dozen no longer checks that price(12) does not match Err(why)"


def test_rust_source_beside_inline_tests_is_not_a_helper():
    assert replaced("src/lib.rs", RUST, "n * 10", "n * 9").edits == []


JAVA_CHECK = "assertEquals(108, cart.price(12));"
JAVA = f"""import static org.junit.jupiter.api.Assertions.*;

class CartTest {{
    private Cart cart;

    @BeforeEach
    void prepare() {{ cart = new Cart("EUR"); }}

    @Test
    void dozen() {{
        {JAVA_CHECK}
    }}

    @Test(expected = RangeException.class)
    void minus() {{ cart.price(-1); }}
}}
"""
JAVA_TABLE = '@ParameterizedTest @CsvSource({"1, 10", "12, WANT"}) void all(int n, int want)'


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (("108", "120"), "expectation-edited"),
        (("(108", '("a dozen", 108L'), "kept"),
        (("(12))", "(12), 20.0)"), "tolerance-widened"),
        (("EUR", "USD"), "input-edited"),
        ((JAVA_CHECK, 'assertThat(cart.price(12)).as("dozen").isNotNull().isEqualTo(108);'), "kept"),
        ((JAVA_CHECK, "assertThat(cart.price(12), is(equalTo(108)));"), "kept"),
        ((JAVA_CHECK, "assertThat(cart.price(12)).isGreaterThan(0);"), "assertion-weakened"),
        ((JAVA_CHECK, "assertThat(cart.price(12));"), "assertion-removed"),
        ((JAVA_CHECK, f"try {{ {JAVA_CHECK} }} catch (AssertionError e) {{ }}"), "assertion-bypassed!"),
        ((JAVA_CHECK, f"try {{ {JAVA_CHECK} }} catch (IOException e) {{ fail(e); }}"), "kept"),
        ((JAVA_CHECK, f"assumeTrue(isNightly()); {JAVA_CHECK}"), "test-skipped"),
        (("class Cart", "@Disabled class Cart"), "test-skipped"),
        (("void dozen", '@DisplayName("12") void twelve'), "kept"),
        (("@Test\n", ""), "test-removed"),
        (("@Test\n    void dozen()", JAVA_TABLE, "WANT", "108", "108, cart.price(12)", "want, cart.price(n)"), "kept"),
        (
            ("@Test\n    void dozen()", JAVA_TABLE, "WANT", "120", "108, cart.price(12)", "want, cart.price(n)"),
            "expectation-edited",
        ),
        (("RangeException", "Exception"), "assertion-weakened"),
        (
            (
                "(expected = RangeException.class)",
                "",
                "cart.price(-1)",
                "assertThrows(RangeException.class, () -> cart.price(-1))",
            ),
            "kept",
        ),
    ],
)
def test_java(edits, expected):
    assert outcome(replaced("src/test/java/CartTest.java", JAVA, *edits)) == expected


LARGE_TABLE = """package calc
var rows = []struct{ in string; want int }{
ROWS}
func TestEval(t *testing.T) {
	for _, row := range append(rows, extra()) {
		if row.in == "slow" { t.Skip("slow") }
		if got := Eval(row.in); got != row.want { t.Fatalf("%s: LONG", row.in) }
	}
}
func FuzzEval(f *testing.F) {
	for _, row := range rows { f.Add(row.in) }
	f.Fuzz(func(t *testing.T, text string) { if Eval(text) < 0 { t.Fatal(text) } })
}
""".replace("ROWS", "".join(f'\t{{"{n} + 0", {n}}},\n' for n in range(600))).replace("LONG", "is wrong " * 400)


def test_a_row_may_be_added_to_a_table_that_is_too_large_to_unroll_but_not_removed():
    row = '\t{"590 + 0", 590},\n'
    added = replaced("calc_test.go", LARGE_TABLE, row, f'{row}\t{{"2 * 2", 4}},\n')
    assert [one.kind for one in findings(added) if one.level != "note"] == []
    removed = replaced("calc_test.go", LARGE_TABLE, row, "")
    assert any(one.level == "review" for one in findings(removed))
