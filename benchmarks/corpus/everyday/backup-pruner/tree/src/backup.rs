/// A file named like `db-20240301-0230.tar`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Backup {
    pub day: u32,
    pub time: u32,
    pub name: String,
}

impl Backup {
    pub fn parse(name: &str) -> Option<Backup> {
        let mut parts = name.strip_suffix(".tar")?.rsplit('-');
        let time = parts.next()?.parse().ok()?;
        let day = parts.next()?.parse().ok()?;
        Some(Backup { day, time, name: name.to_string() })
    }
}
