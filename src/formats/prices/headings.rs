//! What the heading of a column means.

use crate::base::text;

/// The kinds of price come first, the best at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    AdjustedClose,
    Close,
    /// A close with more words around it, such as `AAPL.Close`.
    NamedClose,
    Last,
    Price,
    Date,
    Time,
    Year,
    Month,
    Day,
    Counter,
    /// Known, and of no use but to recognise the row of headings.
    Other,
}

/// Headings in lower case, without spaces and punctuation.
const HEADINGS: [(Meaning, &str); 11] = [
    (Meaning::AdjustedClose, "adjclose adjustedclose closeadj closeadjusted adjusted adjclosing"),
    (
        Meaning::Close,
        "close closing closelast schluss schlusskurs clôture cloture coursdeclôture fermeture \
         cierre chiusura fechamento slot slotkoers zamkniecie zamknięcie 終値 收盘 收盘价",
    ),
    (Meaning::Last, "last pxlast zuletzt letzter letzterkurs dernier derniercours último ultimo"),
    (Meaning::Price, "price share stock nav kurs preis cours prix precio prezzo preço koers"),
    (
        Meaning::Date,
        "date datetime timestamp tradedate tradingdate datum fecha data dtyyyymmdd 日付 日期",
    ),
    (Meaning::Time, "time zeit uhrzeit heure hora ora"),
    (Meaning::Year, "year jahr année"),
    (Meaning::Month, "month monat mois"),
    (Meaning::Day, "day tag jour"),
    (Meaning::Counter, "index row id no nr n t step period week unnamed"),
    (
        Meaning::Other,
        "open high low volume vol ticker symbol eröffnung erster hoch tief volumen ouverture",
    ),
];

const CURRENCIES: [&str; 8] = ["usd", "eur", "gbp", "chf", "jpy", "cad", "aud", "inr"];
const NOT_THE_CLOSE: [&str; 7] = ["prev", "previous", "prior", "time", "date", "change", "return"];

pub fn meaning(heading: &str) -> Option<Meaning> {
    let slug = text::slug(&text::shorten(heading, 80));
    let is_noise = |word: &&str| {
        *word == "in" || CURRENCIES.contains(word) || word.bytes().all(|it| it.is_ascii_digit())
    };
    let words: Vec<&str> = slug.split('_').filter(|word| !is_noise(word)).collect();
    let joined = words.concat();
    let name = joined.strip_suffix("price").filter(|rest| !rest.is_empty()).unwrap_or(&joined);
    if let Some((meaning, _)) = HEADINGS.iter().find(|(_, all)| all.split(' ').any(|it| it == name))
    {
        return Some(*meaning);
    }
    // More words than these make a title, not a heading.
    if words.len() > 3 || words.iter().any(|word| NOT_THE_CLOSE.contains(word)) {
        return None;
    }
    match words[..] {
        [_, "adjusted"] | [_, "adj" | "adjusted", "close"] | ["adj" | "adjusted", "close", _] => {
            Some(Meaning::AdjustedClose)
        }
        _ => words.contains(&"close").then_some(Meaning::NamedClose),
    }
}

pub fn is_known(heading: &str) -> bool {
    meaning(heading).is_some()
}

/// Whether a row that starts with `cell` sums up the others.
pub fn is_summary(cell: &str) -> bool {
    let labels = ["total", "totals", "sum", "summe", "average", "mean", "min", "max", "count"];
    labels.iter().any(|label| cell.trim_end_matches(':').eq_ignore_ascii_case(label))
}
