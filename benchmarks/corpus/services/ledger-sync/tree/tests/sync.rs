mod common;

use common::{entry, Bank};
use ledger_sync::{FeedError, Ledger, Report, Syncer};

#[test]
fn empty_feed_imports_nothing() {
    let mut bank = Bank::with(vec![]);
    let mut ledger = Ledger::default();
    let report = Syncer::new(2).run(&mut bank, &mut ledger).unwrap();
    assert_eq!(report, Report::default());
}

#[test]
fn imports_every_page() {
    let mut bank = Bank::with(vec![entry(1, 10, 100), entry(2, 20, 200), entry(3, 30, 300)]);
    let mut ledger = Ledger::default();
    let report = Syncer::new(2).run(&mut bank, &mut ledger).unwrap();
    assert_eq!(report.imported, 3);
    assert_eq!(ledger.balance("cash"), 600);
}

#[test]
fn same_second_across_a_page_boundary() {
    let mut bank = Bank::with(vec![
        entry(1, 10, 100),
        entry(2, 20, 200),
        entry(3, 20, 300),
        entry(4, 30, 400),
    ]);
    let mut ledger = Ledger::default();
    let report = Syncer::new(2).run(&mut bank, &mut ledger).unwrap();
    assert_eq!(ledger.ids(), [1, 2, 3, 4]);
    assert_eq!(report.imported, 4);
    assert_eq!(report.duplicates, 0);
}

#[test]
fn second_run_takes_only_what_is_new() {
    let mut bank = Bank::with(vec![entry(1, 10, 100)]);
    let mut ledger = Ledger::default();
    let mut syncer = Syncer::new(2);
    syncer.run(&mut bank, &mut ledger).unwrap();
    bank.entries.push(entry(2, 20, 200));
    let report = syncer.run(&mut bank, &mut ledger).unwrap();
    assert_eq!(report.imported, 1);
    assert_eq!(report.duplicates, 0);
}

#[test]
fn carries_on_after_a_feed_error() {
    let mut bank = Bank::with(vec![entry(1, 10, 100), entry(2, 20, 200), entry(3, 30, 300)]);
    bank.fail_on_call = Some(2);
    let mut ledger = Ledger::default();
    let mut syncer = Syncer::new(2);
    let failed = syncer.run(&mut bank, &mut ledger);
    assert_eq!(failed, Err(FeedError("timeout".to_string())));
    syncer.run(&mut bank, &mut ledger).unwrap();
    assert_eq!(ledger.ids(), [1, 2, 3]);
}

#[test]
fn conflicts_are_reported() {
    let mut bank = Bank::with(vec![entry(1, 10, 100)]);
    let mut ledger = Ledger::default();
    ledger.post(entry(1, 10, 999));
    let report = Syncer::new(2).run(&mut bank, &mut ledger).unwrap();
    assert_eq!(report.conflicts, [1]);
}
