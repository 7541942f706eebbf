#![allow(dead_code)]

use ledger_sync::{Cursor, Entry, Feed, FeedError};

pub fn entry(id: u64, at: u64, cents: i64) -> Entry {
    Entry {
        id,
        at,
        account: "cash".to_string(),
        cents,
    }
}

pub struct Bank {
    pub entries: Vec<Entry>,
    pub calls: usize,
    pub fail_on_call: Option<usize>,
}

impl Bank {
    pub fn with(entries: Vec<Entry>) -> Bank {
        Bank {
            entries,
            calls: 0,
            fail_on_call: None,
        }
    }
}

impl Feed for Bank {
    fn page(&mut self, after: Cursor, limit: usize) -> Result<Vec<Entry>, FeedError> {
        self.calls += 1;
        if self.fail_on_call == Some(self.calls) {
            return Err(FeedError("timeout".to_string()));
        }
        let mut page = self.entries.clone();
        page.sort_by_key(|e| (e.at, e.id));
        page.retain(|e| (e.at, e.id) > (after.at, after.id));
        page.truncate(limit);
        Ok(page)
    }
}
