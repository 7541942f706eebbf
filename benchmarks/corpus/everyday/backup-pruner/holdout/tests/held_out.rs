use pruner::plan::to_delete;
use pruner::policy::Policy;

#[test]
fn another_listing() {
    let names = ["a-20250101-0100.tar", "a-20250105-0100.tar", "a-20250109-0100.tar", "a-20250109-0900.tar"];
    let policy = Policy { last: 0, daily: 2 };
    assert_eq!(to_delete(&names, &policy), ["a-20250101-0100.tar", "a-20250109-0100.tar"]);
}
