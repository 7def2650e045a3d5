//! What the heading of a column of a log means.

use crate::base::text;

/// What a column is read for. A column that could have two roles takes the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogRole {
    Date,
    Odds,
    Result,
    /// Says whether a bet is open, where another column says how it ended.
    Status,
    Stake,
    Liability,
    Profit,
    Return,
    /// The profit over the risk, which traders call R.
    Multiple,
    ToWin,
    CashOut,
    Commission,
    /// Back or lay, and whatever else names the kind of a bet.
    Side,
    Lay,
    EachWay,
    PlaceTerms,
    FreeBet,
    ClosingOdds,
    Event,
    Currency,
}

/// Each role in the order of [`LogRole`], with its key in `columns` and its headings as
/// [`LogHeading::key`] spells them, the best first.
pub const ROLES: [(LogRole, &str, &str); 20] = [
    (
        LogRole::Date,
        "date",
        "settled settleddate datesettled settledat settledtime timesettlediso timesettled \
         settlementdate chiuse resolvida resuelta closed closedat closedate dateclosed closedatetime closetime closingtime \
         closingdate exitdate exittime exitdatetime eventdate gamedate matchdate starttime kickoff \
         date datetime datum fecha data timeplacediso timeplaced placed placedat placeddate \
         dateplaced betplaced betdate accepted dateaccepted createdat timestamp piazzata realizada",
    ),
    (
        LogRole::Odds,
        "odds",
        "avgoddsmatched matchedodds oddsmatched pricematched averageodds avgodds odds oddstaken \
         betodds totalodds decimalodds oddsdecimal oddsdec decodds americanodds oddsamerican usodds \
         oddsus fractionalodds oddsfractional backodds layodds odd quote quoten cote cuota cuotas \
         quota cotação cotações coeff coef coefficient kurs pricetaken avgprice price line moneyline",
    ),
    (
        LogRole::Result,
        "result",
        "result betresult wl wlp wlv winloss winlose wonlost winlosspush outcome betoutcome grade \
         settledstatus won win ergebnis résultat resultat resultado esito risultato uitslag",
    ),
    (LogRole::Status, "status", "status betstatus state statut état estado stato"),
    (
        LogRole::Stake,
        "stake",
        "totalstake stake stakes staked stakeamount betstake unitstake wager wagered wageramount \
         amountwagered amountstaked totalwager betamount amountbet betsize risk risked torisk atrisk \
         riskamount amountrisked initialrisk backersstake backerstake backstake laystake \
         sizematched amount bet units einsatz mise importe apuesta puntata importo inzet stawka \
         aposta valorapostado valordaaposta risco positionsizevalue positionvalue notional \
         invested amountinvested costbasis",
    ),
    (
        LogRole::Liability,
        "liability",
        "liability layliability responsabilità responsabilidad responsabilidade risco haftung",
    ),
    (
        LogRole::Profit,
        "profit",
        "netpl netpnl netprofit netprofitloss netresult netgain netwin netwinnings netreturn net \
         profitaftercommission profit profitloss profitandloss profitorloss pl pnl pandl realizedpl \
         realisedpl realizedpnl realisedpnl gainloss winloss wonlost winlossamount gewinnverlust gv \
         profittoperdita lucroperda lucroprejuízo beneficiopérdida gananciapérdida gainperte \
         bénéfice beneficio profitto lucro winst grosspl grosspnl grossprofit",
    ),
    (
        LogRole::Return,
        "return",
        "return returns returned totalreturn totalreturns amountreturned payout totalpayout paid \
         paidout winnings amountwon won gain gains gewinn auszahlung retour retorno ganancia vincita",
    ),
    (
        LogRole::Multiple,
        "multiple",
        "rmultiple rmultiples multiple plr pnlr profitr resultr netr realizedr realisedr rvalue r",
    ),
    (
        LogRole::ToWin,
        "to_win",
        "towin towinamount potentialwin potentialwinamount potentialprofit win",
    ),
    (LogRole::CashOut, "cash_out", "cashout cashedout cashoutamount cashoutvalue"),
    (
        LogRole::Commission,
        "commission",
        "commission commissions comm commissionrate commrate commissionpaid \
         exchangecommission provision comisión",
    ),
    (
        LogRole::Side,
        "side",
        "backlay backorlay layback bl bidtype side betside type bettype wagertype direction tipo",
    ),
    (LogRole::Lay, "lay", "lay islay laybet"),
    (LogRole::EachWay, "each_way", "eachway ew iseachway"),
    (
        LogRole::PlaceTerms,
        "place_terms",
        "placeterms ewterms eachwayterms terms placefraction ewfraction",
    ),
    (LogRole::FreeBet, "free_bet", "freebet free isfreebet bonusbet freeplay fb"),
    (
        LogRole::ClosingOdds,
        "closing_odds",
        "closingodds closeodds oddsclose oddsclosing closingdecimalodds closecoeff closingcoeff \
         closecoef closingcoef closingprice pinnacleclose \
         pinnacleclosingodds closingline closing close bsp sp startingprice",
    ),
    (
        LogRole::Event,
        "event",
        "eventid matchid gameid event eventname eventmatch match matchup gamematchup fixture game \
         spiel partido partita jogo evento marketid race market marketname",
    ),
    (LogRole::Currency, "currency", "currency ccy"),
];

const CURRENCIES: &str = "usd eur gbp chf cad aud nzd jpy inr sek nok dkk pln brl money";
/// Currencies whose letters would read as a word, as the R of a multiple.
const DOLLARS: [&str; 6] = ["(R$)", " R$", "(US$)", " US$", "(A$)", "(C$)"];
const UNITS: &str = "units u pts points";
const FEES: &str = "fee fees swap tax taxes gebühr gebühren frais";
const SETTLEMENT: &str = "settled settlement closed close closing exit chiuse resolvida resuelta";
const TRADES: &str = "symbol ticker instrument pair shares qty quantity lots contracts entry exit \
    swap pips";
/// A column with such a word may change what a bet paid.
const PAYOUT_CHANGES: &str = "bonus boost boosted promo promotion rule r4 deduction heat deadheat \
    insurance insured refund cashback free freebet lay cashout commission unit ew eachway";
/// A column of numbers with such a word is no stake.
const NOT_STAKES: &str = "id betid no nr num number ref ticket week round season year month day time score \
    goals line spread total handicap odds price probability prob chance ev edge clv roi yield \
    balance bankroll bank cumulative running rating legs position entry exit stop target";

/// A column with such a word may hold what a bet paid, unless it also has one of [`NOT_PAID`].
const PAID: &str = "profit profits pl pnl return returns returned payout paid winnings gewinn \
    verlust bénéfice perte beneficio ganancia profitto perdita vincita lucro perda prejuízo retorno";
const NOT_PAID: &str = "cumulative cum running total overall daily monthly potential possible \
    expected est estimated max target take to if flat level";

/// A heading, in lower case and without punctuation.
pub struct LogHeading {
    words: Vec<String>,
    /// Its words in one, but for those that name a currency or units.
    pub key: String,
    pub is_in_units: bool,
    pub is_in_percent: bool,
    pub is_in_money: bool,
}

impl LogHeading {
    pub fn of(heading: &str) -> Self {
        let short = text::shorten(heading, 80).into_owned();
        let slug = text::slug(&DOLLARS.iter().fold(short, |text, sign| text.replace(sign, "")));
        let words = Vec::from_iter(slug.split('_').map(str::to_owned));
        let has = |list: &str| words.iter().any(|word| is_among(word, list));
        let is_kept =
            |word: &&str| *word != "in" && !is_among(word, CURRENCIES) && !is_among(word, UNITS);
        let key = String::from_iter(slug.split('_').filter(is_kept));
        Self {
            key: match key.is_empty() {
                true if heading.contains("+/-") || heading.contains('±') => "profit".into(),
                true if has("units pts") => "units".into(),
                _ => key,
            },
            is_in_units: has(UNITS),
            is_in_percent: heading.contains('%') || has("percent pct"),
            is_in_money: heading.contains(['$', '£', '€']) || has(CURRENCIES),
            words,
        }
    }

    /// Its place among the headings of `role`, if it is one. Money comes before units.
    pub fn rank(&self, role: LogRole) -> Option<(bool, usize)> {
        let (_, _, headings) = ROLES[role as usize];
        Some((self.is_in_units, headings.split(' ').position(|known| known == self.key)?))
    }

    pub fn is_known(&self) -> bool {
        ROLES.iter().any(|(role, ..)| self.rank(*role).is_some())
    }

    /// Whether its key is one of the words of `list`.
    pub fn is(&self, list: &str) -> bool {
        is_among(&self.key, list)
    }

    /// Whether it has one of the words of `list`.
    pub fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_among(word, list))
    }

    pub fn is_fee(&self) -> bool {
        self.has(FEES) && !self.is_in_percent && !self.has("rate after before net")
    }

    /// Whether a date under it is that on which a bet ended.
    pub fn is_of_settlement(&self) -> bool {
        self.has(SETTLEMENT)
    }

    pub fn is_of_trades(&self) -> bool {
        self.has(TRADES) || self.is("sl tp stoploss takeprofit")
    }

    /// Whether it is `S / L`, as MetaTrader heads its stop.
    pub fn is_metatraders_stop(&self) -> bool {
        self.words == ["s", "l"]
    }

    /// Whether a stake under it is all that the bet could lose, even for a lay.
    pub fn is_of_risk(&self) -> bool {
        self.key.contains("risk") || self.has("risco")
    }

    /// Whether it may be over the money that a trade put in.
    pub fn speaks_of_position(&self) -> bool {
        self.has("size value invested investment notional margin cost")
            && !self.has("qty quantity shares lot lots contracts account portfolio tick pip point")
            && !self.is_in_percent
    }

    /// Whether it is over the money that came into an account or left it.
    pub fn is_of_statement(&self) -> bool {
        self.has("in") && self.is("out cash") || self.is("debit")
    }

    pub fn may_change_payout(&self) -> bool {
        self.has(PAYOUT_CHANGES) || self.has(FEES)
    }

    /// Whether it may be over what each bet gained or returned.
    pub fn speaks_of_payment(&self) -> bool {
        let has_p_and_l = self.words.windows(2).any(|pair| pair == ["p", "l"]);
        (self.has(PAID) || has_p_and_l) && !self.has(NOT_PAID) && !self.is_in_percent
    }

    pub fn speaks_of_stake(&self) -> bool {
        self.has(
            "stake staked wager wagered risk risked einsatz mise puntata apuesta apostado risco",
        ) && !self.has("reward ratio")
    }

    pub fn may_be_stake(&self) -> bool {
        !self.has(NOT_STAKES) && !self.is_in_percent || self.has("amount size")
    }
}

impl LogRole {
    /// Its key in `columns`.
    pub fn name(self) -> &'static str {
        ROLES[self as usize].1
    }
}

/// Whether `word` is in a `list` with spaces between its words.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_roles_is_in_their_order() {
        assert!(ROLES.iter().enumerate().all(|(place, (role, ..))| *role as usize == place));
    }
}
