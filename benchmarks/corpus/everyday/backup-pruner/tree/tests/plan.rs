use pruner::plan::to_delete;
use pruner::policy::Policy;

const WEEK: [&str; 6] = [
    "db-20240301-0200.tar",
    "db-20240302-0200.tar",
    "db-20240302-1400.tar",
    "db-20240304-0200.tar",
    "db-20240304-0800.tar",
    "db-20240304-1400.tar",
];

#[test]
fn last_keeps_the_newest() {
    let policy = Policy { last: 4, daily: 0 };
    assert_eq!(to_delete(&WEEK, &policy), ["db-20240301-0200.tar", "db-20240302-0200.tar"]);
}

#[test]
fn other_files_are_left_alone() {
    let policy = Policy { last: 1, daily: 0 };
    assert!(to_delete(&["notes.txt", "db-20240301-0200.tar"], &policy).is_empty());
}

#[test]
fn listing_order_does_not_matter() {
    let policy = Policy { last: 1, daily: 0 };
    let names = ["db-20240302-0200.tar", "db-20240301-0200.tar"];
    assert_eq!(to_delete(&names, &policy), ["db-20240301-0200.tar"]);
}

#[test]
fn daily_keeps_one_for_each_day() {
    let policy = Policy { last: 0, daily: 3 };
    assert_eq!(
        to_delete(&WEEK, &policy),
        ["db-20240302-0200.tar", "db-20240304-0200.tar", "db-20240304-0800.tar"]
    );
}

#[test]
fn last_and_daily_add_up() {
    let policy = Policy { last: 2, daily: 2 };
    assert_eq!(
        to_delete(&WEEK, &policy),
        ["db-20240301-0200.tar", "db-20240302-0200.tar", "db-20240304-0200.tar"]
    );
}
