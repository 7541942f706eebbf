use crate::{Entry, Ledger, Posted};

/// A position in the feed, which is ordered by time and then by id.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    pub at: u64,
    pub id: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub struct FeedError(pub String);

pub trait Feed {
    /// Up to `limit` entries that come strictly after the cursor.
    fn page(&mut self, after: Cursor, limit: usize) -> Result<Vec<Entry>, FeedError>;
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub imported: usize,
    pub duplicates: usize,
    pub conflicts: Vec<u64>,
}

pub struct Syncer {
    cursor: Cursor,
    page_size: usize,
}

impl Syncer {
    pub fn new(page_size: usize) -> Syncer {
        Syncer {
            cursor: Cursor::default(),
            page_size: page_size.max(1),
        }
    }

    /// Imports all that is new. After an error, the next run carries on from the last good page.
    pub fn run(&mut self, feed: &mut impl Feed, ledger: &mut Ledger) -> Result<Report, FeedError> {
        let mut report = Report::default();
        loop {
            let page = feed.page(self.cursor, self.page_size)?;
            let Some(last) = page.last() else {
                return Ok(report);
            };
            let next = Cursor {
                at: last.at + 1,
                id: 0,
            };
            for entry in page {
                let id = entry.id;
                match ledger.post(entry) {
                    Posted::New => report.imported += 1,
                    Posted::Duplicate => report.duplicates += 1,
                    Posted::Conflict => report.conflicts.push(id),
                }
            }
            self.cursor = next;
        }
    }
}
