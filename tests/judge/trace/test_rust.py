from support.needs import need_program
from support.tracing import traced_project

from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import Experiment

LIB = """\
#![deny(warnings, unused, unreachable_pub)]
#![forbid(unsafe_code)]
mod rates;
use std::collections::HashSet;
pub use rates::*;
#[derive(Debug)]
pub struct Cart { pub items: Vec<u32> }

impl Cart {
    pub fn total(&self) -> u32 {
        rates::discount(self.items.iter().sum())
    }
    pub fn first(&mut self) -> Option<&mut u32> { self.items.first_mut() }
    pub fn each(&self) -> impl Iterator<Item = &u32> { self.items.iter() }
}

pub const fn double(n: usize) -> usize { if n > 0 { n * 2 } else { 0 } }
pub fn same<T>(value: T) -> T { let _room = [0; { double(1) }]; value }
pub fn size(names: HashSet<&str>) -> usize { names.len() }

pub fn parse(text: &str) -> Result<u32, String> {
    let cents = text.parse::<u32>().map_err(|_| format!("é: {text}"))?;
    match cents {
        0 => panic!("zero"),
        n if n > 9000 => unreachable!(),
        n => Ok(n),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn total() { assert_eq!(Cart { items: vec![60, 40] }.total(), 90); }
    #[test]
    #[should_panic]
    fn zero() { let _ = parse("0"); }
}
"""
RATES = """\
pub(crate) fn discount(cents: u32) -> u32 {
    if cents >= 100 && !(cents % 2 == 1 || cents > 500) {
        return cents - 10;
    }
    cents
}
#[derive(Debug)]
pub enum Refusal { Closed, Short { by: u32 }, Because(Box<Refusal>) }
#[derive(Debug)]
pub struct Quote<'a, T>(pub &'a str, pub std::collections::HashMap<String, Vec<T>>);
#[derive(Debug)]
pub struct Opaque { pub count: u32, pub when: std::time::SystemTime }
pub fn quote<'a>(cents: u32) -> Result<Quote<'a, u8>, Refusal> { Err(Refusal::Short { by: 10 - cents }) }
pub fn opaque() -> Opaque { Opaque { count: 1, when: std::time::UNIX_EPOCH } }
"""
TESTS = """\
#[test]
fn loose() { assert!(shop::Cart { items: vec![60, 40] }.total() > 0); }
#[test]
fn other() {
    std::thread::spawn(|| assert!(shop::parse("x").is_err())).join().unwrap();
    assert_eq!(shop::same(shop::size(["b", "c", "a"].into())), 3);
    assert_eq!(shop::opaque().count, 1);
}
#[test]
fn nothing() {}
macro_rules! refuses {
    ($name:ident, $error:pat) => { #[test] fn $name() { assert!(matches!(shop::quote(7), Err($error))); } }
}
refuses!(exact, shop::Refusal::Short { by: 3 });
refuses!(any, shop::Refusal::Short { .. });
"""
FILES = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": LIB,
    "src/rates.rs": RATES,
    "tests/shop.rs": TESTS,
}


def test_rust_is_traced_and_altered(project):
    need_program("cargo")
    marks = Marks({"src/lib.rs": range(1, 40), "src/rates.rs": [*range(1, 7), 13, 14]})
    with traced_project(project, FILES, "cargo test --tests --no-fail-fast") as (tracer, tree, plain):
        tests = list(plain.cases.values())
        trace = tracer.trace(tree, marks, tests, "", wrong_answers=True)
        assert trace.undisturbed(plain) == plain.cases.keys(), trace.run.steps[-1].output
        name = {case.id: case.name[-1] for case in tests}

        ran = {FILES[site.path][site.start : site.end]: {name[one] for one in who} for site, who in trace.hits.items()}
        assert (ran["return cents - 10;"], ran['panic!("zero")']) == ({"total", "loose"}, {"zero"})
        assert "Ok(n)" not in ran
        assert [site.line for site in trace.sites if site.kind == "definition"] == [7, 14, 17]
        calls = {(name[c.test], c.site.function): (c.outer, c.arguments, c.raised, c.value) for c in trace.calls}
        assert calls["total", "Cart.total"] == (True, "Cart { items: [60, 40] }", False, "90")
        assert calls["total", "discount"] == (False, "100", False, "90")
        assert calls["zero", "parse"] == (True, '"0"', True, "panic: zero")
        assert calls["other", "parse"] == (True, '"x"', True, 'Err: "é: x"')
        assert (calls["other", "size"][1], calls["other", "same"][3]) == ('{"a", "b", "c"}', "<usize>")

        wrong = {call.site.function: call.wrong for call in trace.calls}
        assert wrong["quote"] == ("4 at .by", "2 at .by", "1313 at .by", "Refusal::Closed", "Ok(..)")
        assert wrong["opaque"] == ()  # one of its parts cannot be changed

        quote = next(call for call in trace.calls if name[call.test] == "exact")
        total = next(call for call in trace.calls if call.site.function == "Cart.total")
        condition = next(site for site in trace.sites if FILES[site.path][site.start : site.end] == "cents > 500")
        experiments = [
            Experiment(tests, total.site, arguments=total.arguments, answer=total.wrong.index("91")),
            Experiment(tests, condition, force=True),
            Experiment(tests, quote.site, arguments=quote.arguments, answer=0),
        ]
        results = tracer.experiments(tree, marks, experiments, "", seconds=600, most_starts=3)
    failed = [{name[test] for test, passed in one.items() if not passed} for one in results]
    assert failed == [{"total"}, {"total"}, {"exact"}]
