//! Decides which backups to keep.

pub mod backup;
pub mod plan;
pub mod policy;
