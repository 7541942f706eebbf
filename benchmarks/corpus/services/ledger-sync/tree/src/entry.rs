#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub id: u64,
    /// Booking time, in seconds since the epoch.
    pub at: u64,
    pub account: String,
    pub cents: i64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ParseError {
    FieldCount(usize),
    Number(String),
    Amount(String),
}

impl Entry {
    /// Reads `id,at,account,amount`.
    pub fn parse(line: &str) -> Result<Entry, ParseError> {
        let fields: Vec<&str> = line.split(',').map(str::trim).collect();
        let [id, at, account, amount] = fields[..] else {
            return Err(ParseError::FieldCount(fields.len()));
        };
        let number = |s: &str| s.parse().map_err(|_| ParseError::Number(s.to_string()));
        Ok(Entry {
            id: number(id)?,
            at: number(at)?,
            account: account.to_string(),
            cents: parse_cents(amount).ok_or_else(|| ParseError::Amount(amount.to_string()))?,
        })
    }
}

fn parse_cents(text: &str) -> Option<i64> {
    let (sign, digits) = match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "00"));
    if fraction.len() != 2 {
        return None;
    }
    let whole = i64::from(whole.parse::<u32>().ok()?);
    let fraction = i64::from(fraction.parse::<u8>().ok()?);
    Some(sign * (whole * 100 + fraction))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_a_line() {
        let entry = Entry::parse("7, 100, cash, 12.50").unwrap();
        assert_eq!(entry.id, 7);
        assert_eq!(entry.at, 100);
        assert_eq!(entry.account, "cash");
        assert_eq!(entry.cents, 1250);
    }

    #[test]
    fn parses_small_debits() {
        assert_eq!(parse_cents("-0.05"), Some(-5));
    }

    #[test]
    fn parses_whole_amounts() {
        assert_eq!(parse_cents("40"), Some(4000));
    }

    #[test]
    fn rejects_fractions_of_a_cent() {
        assert_eq!(parse_cents("1.005"), None);
    }

    #[test]
    fn rejects_short_lines() {
        assert_eq!(Entry::parse("7,100"), Err(ParseError::FieldCount(2)));
    }
}
