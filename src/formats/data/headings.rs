//! What the heading of a column means.

use crate::base::text;

/// What a column is headed as. The kinds of price come first, the best at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Headed {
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
    Open,
    High,
    Low,
    Volume,
    /// Known, and of no use but to recognise the row of headings.
    Other,
}

/// Headings in lower case, without spaces and punctuation. A Polish or Turkish file from Windows is
/// read as Western, so those headings are also here as they then look.
const HEADINGS: [(Headed, &str); 15] = [
    (Headed::AdjustedClose, "adjclose adjustedclose closeadj closeadjusted adjusted adjclosing"),
    (
        Headed::Close,
        "close closing closelast schluss schlusskurs clôture cloture coursdeclôture fermeture \
         cierre chiusura fechamento slot slotkoers zamkniecie zamknięcie kapanış stängning \
         zamkniêcie kapanýþ закрытие ценазакрытия закр 終値 收盘 收盘价 收盤 收盤價 收市價 종가",
    ),
    (
        Headed::Last,
        "last pxlast zuletzt letzter letzterkurs dernier derniercours último ultimo laatste \
         ostatnio senaste şimdi þimdi посл последняя 最新价",
    ),
    (
        Headed::Price,
        "price share stock nav kurs preis cours prix precio prezzo preço koers cena fiyat цена \
         курс 价格 價格 価格 基準価額 单位净值 가격",
    ),
    (
        Headed::Date,
        "date datetime timestamp tradedate tradingdate datum fecha data dtyyyymmdd tarih дата \
         日付 年月日 日期 交易日期 날짜 일자",
    ),
    (
        Headed::Time,
        "time opentime unix unixtime epoch zeit uhrzeit heure hora ora czas время 时间 時間 時刻 시간",
    ),
    (Headed::Year, "year jahr année"),
    (Headed::Month, "month monat mois"),
    (Headed::Day, "day tag jour"),
    (Headed::Counter, "index row id no nr n t step period week unnamed"),
    (
        Headed::Open,
        "open opening pxopen eröffnung eröffnungskurs erster ouverture ouv apertura abertura \
         otwarcie açılış açýlýþ откр открытие 始値 开盘 开盘价 開盤 開盤價 시가",
    ),
    (
        Headed::High,
        "high pxhigh hoch höchstkurs haut plushaut máximo máxima massimo hoog najwyzszy najwyższy najwyszy \
         yüksek макс максимум 高値 最高 最高价 最高價 고가",
    ),
    (
        Headed::Low,
        "low pxlow tief tiefstkurs bas plusbas mínimo mínima minimo laag najnizszy najniższy najniszy düşük düþük \
         мин минимум 安値 最低 最低价 最低價 저가",
    ),
    (Headed::Volume, "volume vol volumen wolumen объём объем 出来高 成交量 거래량"),
    (Headed::Other, "ticker symbol 股票代码 代码"),
];

/// How "adjusted" starts in the languages of the headings.
const ADJUSTED: &str = "adj bereinigt berichtigt angepasst ajust aggiust rettific aangepast \
    gecorrigeerd juster skoryg düzelt скорр коррект";
/// The same where words have no spaces between them. Longer marks come first.
const ADJUSTED_MARKS: &str =
    "前复权 后复权 复权 復權 調整後 调整后 經調整 調整 调整 修正後 修正 還原 수정";
const DIVIDEND: &str = "dividend dividends div divcash dividendamount dividende dividenden \
    dividendes dividendo dividendos dividendi dywidenda utdelning temettü ausschüttung \
    ausschüttungen distribution distributions дивиденд дивиденды 配当 配当金 分配金 股息 分红 배당금";

const CURRENCIES: [&str; 8] = ["usd", "eur", "gbp", "chf", "jpy", "cad", "aud", "inr"];
const NOT_THE_CLOSE: [&str; 7] = ["prev", "previous", "prior", "time", "date", "change", "return"];

/// What `heading` stands for in any of the languages, if it is known.
pub fn meaning(heading: &str) -> Option<Headed> {
    // Every cell of the first rows is asked, and most are numbers.
    heading.chars().find(|c| c.is_alphabetic())?;
    let slug = text::slug(&text::shorten(heading, 80));
    let is_noise = |word: &&str| {
        *word == "in" || CURRENCIES.contains(word) || word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let words: Vec<&str> = slug.split('_').filter(|word| !is_noise(word)).collect();
    if let Some(meaning) = listed(&words.concat()) {
        return Some(meaning);
    }
    if is_adjusted_price(&words) {
        return Some(Headed::AdjustedClose);
    }
    // More words than these make a title, not a heading.
    if words.len() > 3 || words.iter().any(|word| NOT_THE_CLOSE.contains(word)) {
        return None;
    }
    match words[..] {
        [_, "adjusted"] | [_, "adj" | "adjusted", "close"] | ["adj" | "adjusted", "close", _] => {
            Some(Headed::AdjustedClose)
        }
        // As R's quantmod writes them. An adjusted open does not belong to the plain close.
        ["adj" | "adjusted", "open" | "high" | "low" | "volume"] => None,
        [_, "open"] if heading.contains('.') => Some(Headed::Open),
        [_, "high"] if heading.contains('.') => Some(Headed::High),
        [_, "low"] if heading.contains('.') => Some(Headed::Low),
        [_, "volume"] if heading.contains('.') => Some(Headed::Volume),
        _ => words.contains(&"close").then_some(Headed::NamedClose),
    }
}

fn listed(joined: &str) -> Option<Headed> {
    let name = joined.strip_suffix("price").filter(|rest| !rest.is_empty()).unwrap_or(joined);
    HEADINGS
        .iter()
        .find(|(_, all)| all.split(' ').any(|known| known == name))
        .map(|(meaning, _)| *meaning)
}

/// Whether the words are a close or a price, and "adjusted" in any of the languages.
fn is_adjusted_price(words: &[&str]) -> bool {
    let says_adjusted = |word: &&str| {
        *word == "aj" || ADJUSTED.split_whitespace().any(|stem| word.starts_with(stem))
    };
    let plain = String::from_iter(words.iter().copied().filter(|word| !says_adjusted(word)));
    let marks = ADJUSTED_MARKS.split(' ');
    let plain = marks.fold(plain, |plain, mark| plain.replace(mark, ""));
    plain != words.concat() && listed(&plain).is_some_and(|meaning| meaning <= Headed::Price)
}

fn has_word(heading: &str, among: &str) -> bool {
    let slug = text::slug(&text::shorten(heading, 80));
    slug.split('_').any(|word| among.split_whitespace().any(|known| known == word))
}

/// Whether the heading is that of amounts that are paid on each share.
pub fn is_dividend(heading: &str) -> bool {
    has_word(heading, DIVIDEND) && !is_yield(heading) && !has_word(heading, "date fx growth")
}

pub fn is_yield(heading: &str) -> bool {
    has_word(heading, "yield rendite rendement rendimento") || heading.contains('%')
}

/// Whether the heading says that its numbers are no prices.
pub fn is_no_price(heading: &str) -> bool {
    let is_total_return = has_word(heading, "total index");
    is_dividend(heading)
        || is_yield(heading)
        || has_word(heading, "volume turnover trades umsatz change chg")
        || has_word(heading, "return returns") && !is_total_return
}

/// Whether the heading is that of a rate of interest or of inflation, in words or as FRED names it.
pub fn is_rate(heading: &str) -> bool {
    let slug = text::slug(&text::shorten(heading, 80));
    let (series, term) = slug.split_at(slug.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    has_word(heading, "rate rates interest inflation fedfunds dff sofr libor euribor")
        || ["gs", "dgs", "tb", "dtb"].contains(&series) && term.len() <= 3
}

/// Whether the heading is that of a price or a price index.
pub fn is_index(heading: &str) -> bool {
    let is_a_rate = has_word(heading, "rate change yoy mom inflation pct");
    let is_of_consumers = has_word(heading, "cpi cpiaucsl cpiaucns hicp rpi vpi")
        || text::slug(heading).contains("price_index");
    is_of_consumers && !is_a_rate || meaning(heading).is_some_and(|kind| kind <= Headed::NamedClose)
}

/// Whether the heading may be that of a column of tickers.
pub fn is_symbol(heading: &str) -> bool {
    let names = "symbol symbols ticker tickers tic name code ts_code stock asset security instrument isin \
        permno coin pair 股票代码 代码";
    let slug = text::slug(&text::shorten(heading, 80));
    names.split_whitespace().any(|name| name == slug)
}

pub fn is_known(heading: &str) -> bool {
    meaning(heading).is_some()
}

/// Whether a row that starts with `cell` sums up the others.
pub fn is_summary(cell: &str) -> bool {
    let labels = ["total", "totals", "sum", "summe", "average", "mean", "min", "max", "count"];
    labels.iter().any(|label| cell.trim_end_matches(':').eq_ignore_ascii_case(label))
}
