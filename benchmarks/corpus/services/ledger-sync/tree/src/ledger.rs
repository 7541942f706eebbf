use crate::Entry;
use std::collections::BTreeMap;

#[derive(Debug, PartialEq, Eq)]
pub enum Posted {
    New,
    Duplicate,
    /// The id is known with other contents; the first version is kept.
    Conflict,
}

#[derive(Debug, Default)]
pub struct Ledger {
    entries: BTreeMap<u64, Entry>,
}

impl Ledger {
    pub fn post(&mut self, entry: Entry) -> Posted {
        match self.entries.get(&entry.id) {
            Some(known) if *known == entry => Posted::Duplicate,
            Some(_) => Posted::Conflict,
            None => {
                self.entries.insert(entry.id, entry);
                Posted::New
            }
        }
    }

    pub fn balance(&self, account: &str) -> i64 {
        self.entries
            .values()
            .filter(|entry| entry.account == account)
            .map(|entry| entry.cents)
            .sum()
    }

    pub fn ids(&self) -> Vec<u64> {
        self.entries.keys().copied().collect()
    }
}
