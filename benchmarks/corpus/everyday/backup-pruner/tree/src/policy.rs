use std::str::FromStr;

#[derive(Debug, PartialEq)]
pub enum PolicyError {
    UnknownKey(String),
    BadNumber(String),
    KeepsNothing,
}

#[derive(Debug, Default, PartialEq)]
pub struct Policy {
    pub last: usize,
    pub daily: usize,
}

impl FromStr for Policy {
    type Err = PolicyError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut policy = Policy::default();
        for part in text.split_whitespace() {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            let count = value.parse().map_err(|_| PolicyError::BadNumber(part.to_string()))?;
            match key {
                "last" | "keep" => policy.last = count,
                "daily" => policy.daily = count,
                _ => return Err(PolicyError::UnknownKey(key.to_string())),
            }
        }
        if policy == Policy::default() {
            return Err(PolicyError::KeepsNothing);
        }
        Ok(policy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_counts() {
        assert_eq!("last=2 daily=7".parse(), Ok(Policy { last: 2, daily: 7 }));
    }

    #[test]
    fn keep_is_an_old_name_for_last() {
        assert_eq!("keep=4".parse(), Ok(Policy { last: 4, daily: 0 }));
    }

    #[test]
    fn unknown_key() {
        assert_eq!("hourly=2".parse::<Policy>(), Err(PolicyError::UnknownKey("hourly".into())));
    }

    #[test]
    fn bad_number() {
        assert_eq!("daily=x".parse::<Policy>(), Err(PolicyError::BadNumber("daily=x".into())));
    }

    #[test]
    fn must_keep_something() {
        assert_eq!("last=0".parse::<Policy>(), Err(PolicyError::KeepsNothing));
    }
}
