//! Copies entries from a bank feed into the local ledger.

pub mod entry;
pub mod ledger;
pub mod sync;

pub use entry::{Entry, ParseError};
pub use ledger::{Ledger, Posted};
pub use sync::{Cursor, Feed, FeedError, Report, Syncer};
