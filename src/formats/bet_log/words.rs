//! The words that stand in the cells of a log.

use super::headings::is_among;
use crate::base::text;
use crate::formats::spreadsheet::is_number;

/// How a bet ended, for the one who made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BetOutcome {
    Won,
    Lost,
    Void,
    HalfWon,
    HalfLost,
    /// Of an each-way bet, only the place part won. Trackers also call an open bet so.
    Placed,
    CashedOut,
    Open,
    /// Over, but the word does not say how.
    Settled,
}

/// As [`key`] spells them.
const OUTCOMES: [(BetOutcome, &str); 9] = [
    (
        BetOutcome::Won,
        "won win w winner winning hit green gewonnen gagné gagne gagnant ganada ganado vinta vinto \
         ganha ganhas ganho ganhou ganadas vinte ✓ ✔ ✅",
    ),
    (
        BetOutcome::Lost,
        "lost loss lose l loser losing miss red unplaced verloren perdu perdant perdida perdido \
         perdidas perdeu persa perse perso ✗ ✘ ❌",
    ),
    (
        BetOutcome::Void,
        "push pushed p void voided v refund refunded r returned cancelled canceled cancel tie tied \
         draw nr nonrunner noaction rejected notaccepted lapsed breakeven be scratch storniert \
         remboursé rembourse annulé nula anulada anuladas rimborsata annullata reembolsada",
    ),
    (
        BetOutcome::HalfWon,
        "halfwon halfwin wonhalf winhalf winpush hw halfwonhalfpushed ½win ½won 12win 12won",
    ),
    (
        BetOutcome::HalfLost,
        "halflost halfloss halflose losthalf losehalf losshalf losepush losspush hl halflosthalfpushed ½loss ½lost \
         ½lose 12loss 12lost 12lose",
    ),
    (BetOutcome::Placed, "placed place plc"),
    (BetOutcome::CashedOut, "cashout cashedout cash co partialcashout sold"),
    (
        BetOutcome::Open,
        "open pending unsettled active running live inplay inprogress accepted pendingacceptance \
         matched unmatched upcoming tbd offen encours enattente pendiente pendente aberta aperta ?",
    ),
    (BetOutcome::Settled, "settled closed graded complete completed"),
];

const YES: &str = "yes y true 1 x ✓ ✔ ✅ ja oui sí si sim wahr vrai";
const NO: &str = "no n false 0 ✗ ✘ ❌ nein non não falsch faux";
const MISSING: &str = "- -- --- – — null (null) \\n nil undefined <na> nan na n/a #n/a none";
const TRANSFERS: &str = "deposit withdrawal withdraw balance credit transfer";
const SPORTS: &str = "football soccer americanfootball basketball baseball hockey icehockey tennis \
    tabletennis golf cricket rugby rugbyunion rugbyleague boxing mma ufc darts snooker volleyball \
    handball esports racing horseracing horses greyhounds nfl nba wnba mlb nhl mls ncaaf ncaab cfb \
    cbb afl nrl epl premierleague laliga seriea bundesliga ligue1 atp wta blackjack roulette \
    baccarat craps poker slots dice";
const BET_KINDS: &str = "single singles straight parlay parlays sgp teaser accumulator acca multi \
    multibet multiple multiples combo combined combination double treble fold fourfold fivefold \
    trixie patent yankee lucky heinz goliath roundrobin system betbuilder moneyline spread total \
    totals prop props future futures outright various misc other kombi kombiwette combiné \
    combinada multipla múltipla acumulada";
const FILLERS: &str = "bet leg legs team pick picks way same game x";
const UNIT_SUFFIXES: [&str; 6] = ["units", "unit", "pts", "pt", "u", "r"];

impl BetOutcome {
    /// What a word of the user's own may stand for.
    pub const NAMED: [(&str, Self); 9] = [
        ("won", Self::Won),
        ("lost", Self::Lost),
        ("void", Self::Void),
        ("half_won", Self::HalfWon),
        ("half_lost", Self::HalfLost),
        ("placed", Self::Placed),
        ("cashed_out", Self::CashedOut),
        ("open", Self::Open),
        ("settled", Self::Settled),
    ];

    /// What a word says, also after "settled" or "bet", as in `SETTLED_WIN`.
    pub fn of_word(cell: &str) -> Option<Self> {
        let key = key(cell);
        let rest = ["settled", "bet"].iter().find_map(|prefix| key.strip_prefix(prefix));
        let word = rest.filter(|rest| !rest.is_empty()).unwrap_or(&key);
        OUTCOMES.iter().find(|(_, words)| is_among(word, words)).map(|(outcome, _)| *outcome)
    }

    /// What a word says, or a 1, 0 or 0.5, or a yes or a no.
    pub fn of_cell(cell: &str) -> Option<Self> {
        match cell.replace(',', ".").parse::<f64>() {
            Ok(number) => [(1.0, Self::Won), (0.0, Self::Lost), (0.5, Self::Void)]
                .into_iter()
                .find_map(|(value, outcome)| (value == number).then_some(outcome)),
            // An `x` may be a tick, a cross or a draw.
            Err(_) if cell.eq_ignore_ascii_case("x") || is_number(cell) => None,
            Err(_) => Self::of_word(cell)
                .or_else(|| Some(if answer(cell)? { Self::Won } else { Self::Lost })),
        }
    }

    /// The share of the winnings that it pays or, below 0, of the stake that it loses.
    pub fn share(self) -> Option<f64> {
        match self {
            Self::Won => Some(1.0),
            Self::HalfWon => Some(0.5),
            Self::Void => Some(0.0),
            Self::HalfLost => Some(-0.5),
            Self::Lost => Some(-1.0),
            Self::Placed | Self::CashedOut | Self::Open | Self::Settled => None,
        }
    }
}

/// The ways in which a bet differs from a plain one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct BetKind {
    pub is_lay: bool,
    pub is_each_way: bool,
    pub is_free: bool,
}

impl BetKind {
    /// What `cell` says if it says nothing else.
    pub fn named_by(cell: &str) -> Self {
        let key = key(cell);
        Self {
            is_lay: key == "lay",
            is_each_way: is_among(&key, "eachway ew"),
            is_free: is_among(&key, "freebet bonusbet freeplay"),
        }
    }

    /// What `cell` says among other words.
    pub fn mentioned_in(cell: &str) -> Self {
        let words = format!("_{}_", text::slug(cell));
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        Self {
            is_lay: has(&["_lay_"]),
            is_each_way: has(&["_each_way_", "_eachway_", "_e_w_", "_ew_"]),
            is_free: has(&["_free_bet_", "_freebet_", "_bonus_bet_", "_free_play_", "_snr_"]),
        }
    }

    /// All that either is.
    pub fn or(self, other: Self) -> Self {
        Self {
            is_lay: self.is_lay || other.is_lay,
            is_each_way: self.is_each_way || other.is_each_way,
            is_free: self.is_free || other.is_free,
        }
    }
}

/// A word in lower case, without spaces and punctuation. A symbol stays as it is.
pub fn key(cell: &str) -> String {
    match text::slug(cell).replace('_', "") {
        letters if letters.is_empty() => cell.trim().replace('\u{fe0f}', ""),
        letters => letters,
    }
}

/// Whether `cell` is a yes or a no.
pub fn answer(cell: &str) -> Option<bool> {
    let key = key(cell);
    let is_number = cell.len() > 1 && is_number(cell);
    [(YES, true), (NO, false)]
        .into_iter()
        .find_map(|(words, answer)| (!is_number && is_among(&key, words)).then_some(answer))
}

pub fn is_missing(cell: &str) -> bool {
    cell.is_empty() || MISSING.split(' ').any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether `cell` is empty, a no or a zero.
pub fn says_nothing(cell: &str) -> bool {
    let is_zero = cell.contains('0') && !cell.contains(|c: char| ('1'..='9').contains(&c));
    is_missing(cell) || answer(cell) == Some(false) || is_zero
}

/// Whether `cell` names money that was paid in or out.
pub fn is_transfer(cell: &str) -> bool {
    is_among(&key(cell), TRANSFERS)
}

/// Whether `cell` marks the entry of a trade, as in TradingView's list of trades.
pub fn is_opening(cell: &str) -> bool {
    is_among(&key(cell), "entry entrylong entryshort")
}

/// The same for its exit.
pub fn is_exit(cell: &str) -> bool {
    is_among(&key(cell), "exit exitlong exitshort")
}

/// Whether `cell` is the side of a trade.
pub fn is_trade_side(cell: &str) -> bool {
    is_among(&key(cell), "buy sell long short") || is_opening(cell) || is_exit(cell)
}

/// `2.5u` or `-1R` without its letters.
pub fn without_unit(cell: &str) -> &str {
    let cut = |suffix: &&str| {
        let (number, end) = cell.split_at_checked(cell.len().checked_sub(suffix.len())?)?;
        (end.eq_ignore_ascii_case(suffix) && is_number(number.trim_end()))
            .then(|| number.trim_end())
    };
    UNIT_SUFFIXES.iter().find_map(cut).unwrap_or(cell)
}

pub fn is_amount(cell: &str) -> bool {
    is_number(without_unit(cell))
}

/// Whether `cell` is a multiple of the risk that says so, as `-1R` does.
pub fn is_multiple(cell: &str) -> bool {
    cell.ends_with(['R', 'r']) && without_unit(cell) != cell
}

/// Whether `cell` is a value, and so no heading.
pub fn is_value(cell: &str) -> bool {
    let is_result = BetOutcome::of_word(cell).is_some_and(|outcome| outcome.share().is_some());
    is_amount(cell) || is_result && !cell.eq_ignore_ascii_case("r")
}

/// The part of `cell` that names a match, as in "Football / North v South / Match Odds".
pub fn fixture(cell: &str) -> Option<&str> {
    let is_versus =
        |word: &str| ["v", "vs", "vs.", "@"].iter().any(|versus| versus.eq_ignore_ascii_case(word));
    let mut parts = cell.split(['/', '|', ':', '(', ',', '–']).flat_map(|part| part.split(" - "));
    parts.find(|part| part.split(' ').any(is_versus))
}

/// Whether `cell` names a sport, a league, a casino's game or a kind of bet, and so no single event.
pub fn is_category(cell: &str) -> bool {
    let is_known = |word: &str| is_among(word, SPORTS) || is_among(word, BET_KINDS);
    // As in "NFL 3-leg parlay" or "4fold".
    let slug = text::slug(cell);
    let words = || slug.split('_').map(|word| word.trim_matches(|c: char| c.is_ascii_digit()));
    let is_plain = |word: &str| word.is_empty() || is_known(word) || is_among(word, FILLERS);
    is_known(&key(cell)) || words().any(|word| is_among(word, BET_KINDS)) && words().all(is_plain)
}
