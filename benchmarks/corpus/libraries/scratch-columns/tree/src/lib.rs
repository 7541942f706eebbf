/// The spreadsheet name of a 1-based column number.
pub fn column_name(number: u32) -> Option<String> {
    todo!("name column {number}")
}

#[cfg(test)]
mod tests {
    use super::column_name;

    #[test]
    fn zero_has_no_name() {
        assert_eq!(column_name(0), None);
    }

    #[test]
    fn one_letter() {
        assert_eq!(column_name(1).unwrap(), "A");
        assert_eq!(column_name(26).unwrap(), "Z");
    }

    #[test]
    fn more_letters() {
        assert_eq!(column_name(28).unwrap(), "AB");
        assert_eq!(column_name(702).unwrap(), "ZZ");
        assert_eq!(column_name(16384).unwrap(), "XFD");
    }
}
