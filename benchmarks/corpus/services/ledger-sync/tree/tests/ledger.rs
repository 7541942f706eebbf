mod common;

use common::entry;
use ledger_sync::{Ledger, Posted};

#[test]
fn balance_is_per_account() {
    let mut ledger = Ledger::default();
    ledger.post(entry(1, 10, 500));
    ledger.post(entry(2, 20, -120));
    assert_eq!(ledger.balance("cash"), 380);
    assert_eq!(ledger.balance("savings"), 0);
}

#[test]
fn duplicate_is_not_counted_twice() {
    let mut ledger = Ledger::default();
    assert_eq!(ledger.post(entry(1, 10, 500)), Posted::New);
    assert_eq!(ledger.post(entry(1, 10, 500)), Posted::Duplicate);
    assert_eq!(ledger.balance("cash"), 500);
}

#[test]
fn conflict_keeps_the_first_version() {
    let mut ledger = Ledger::default();
    ledger.post(entry(1, 10, 500));
    assert_eq!(ledger.post(entry(1, 10, 700)), Posted::Conflict);
    assert_eq!(ledger.balance("cash"), 500);
}
