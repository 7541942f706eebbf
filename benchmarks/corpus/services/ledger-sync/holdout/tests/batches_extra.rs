use ledger_sync::{Cursor, Entry, Feed, FeedError, Ledger, Syncer};

struct Batches(u64);

impl Feed for Batches {
    fn page(&mut self, after: Cursor, limit: usize) -> Result<Vec<Entry>, FeedError> {
        Ok((1..=self.0)
            .map(|id| Entry { id, at: 500 + id / 250, account: "payroll".into(), cents: 1 })
            .filter(|e| (e.at, e.id) > (after.at, after.id))
            .take(limit)
            .collect())
    }
}

#[test]
fn large_batches_at_any_page_size() {
    for size in [1, 2, 7, 100] {
        let mut ledger = Ledger::default();
        let report = Syncer::new(size).run(&mut Batches(600), &mut ledger).unwrap();
        assert_eq!((report.imported, report.duplicates), (600, 0), "page size {size}");
    }
}

#[test]
fn batch_grows_between_runs() {
    let mut ledger = Ledger::default();
    let mut syncer = Syncer::new(10);
    syncer.run(&mut Batches(3), &mut ledger).unwrap();
    syncer.run(&mut Batches(5), &mut ledger).unwrap();
    assert_eq!(ledger.ids(), [1, 2, 3, 4, 5]);
}
