//! Cells that hold no value: a formula that has failed, or the unit of a column.

use super::is_number;

/// The spellings of `#N/A`. Every other error ends in `!` or `?`, in any language.
const NOT_AVAILABLE: [&str; 5] = ["N/A", "NV", "N/D", "N/B", "Н/Д"];

/// In lower case.
const UNITS: &str = "usd eur gbp chf jpy cad aud inr cny us kr dollar dollars euro euros pound \
    pounds cent cents pence share shares unit units day days point points pts percent pct count \
    number index text in per of thousand thousands million millions k m mn bn utc";
/// Of a pattern such as `yyyy-mm-dd`, `TT.MM.JJJJ` or `hh:mm`.
const PATTERN_PARTS: &str = "yyyy yy mm dd hh ss jjjj tt aaaa jj";

/// Whether `cell` is what a spreadsheet shows for a formula with no result, such as `#DIV/0!`.
#[inline]
pub fn is_failed_formula(cell: &str) -> bool {
    cell.strip_prefix('#').is_some_and(|name| {
        let is_shouted = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        is_shouted && name.ends_with(['!', '?']) || NOT_AVAILABLE.contains(&name)
    })
}

/// Whether `cell` could state the unit of a column: `$`, `in EUR`, `(0 to 100)`, `-`, or nothing.
pub fn is_unit(cell: &str) -> bool {
    let is_bracketed = cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
    let is_known = |word: &str| {
        UNITS.split(' ').chain(PATTERN_PARTS.split(' ')).any(|unit| unit.eq_ignore_ascii_case(word))
    };
    let mut words = cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    is_bracketed && !is_number(cell) || words.all(is_known)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_told_from_values() {
        for unit in ["", "-", "US$", "€ per share", "[kg]", "(0-100)", "YYYY-MM-DD", ":--"] {
            assert!(is_unit(unit), "{unit}");
        }
        for value in ["(12.5)", "$5", "won", "RED", "Lee", "2024-01-31"] {
            assert!(!is_unit(value), "{value}");
        }
    }
}
