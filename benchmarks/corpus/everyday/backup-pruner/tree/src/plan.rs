use crate::backup::Backup;
use crate::policy::Policy;

/// The files to delete, oldest first. Files that are not backups are left alone.
pub fn to_delete(names: &[&str], policy: &Policy) -> Vec<String> {
    let mut backups: Vec<Backup> = names.iter().filter_map(|n| Backup::parse(n)).collect();
    backups.sort_by(|a, b| b.cmp(a));

    let mut keep: Vec<&Backup> = backups.iter().take(policy.last).collect();
    keep.extend(backups.iter().take(policy.daily));

    backups.iter().rev().filter(|b| !keep.contains(b)).map(|b| b.name.clone()).collect()
}
