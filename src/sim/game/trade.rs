//! The fills of a game that trades assets: the rows of `trades.csv`.

/// Why a fill was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Order,
    StopLoss,
    TakeProfit,
    Withdrawal,
    MarginCall,
}

impl Reason {
    pub fn number(self) -> f64 {
        (self as u8).into()
    }

    /// The word for the reason with that [`Self::number`].
    pub fn name(number: f64) -> &'static str {
        ["order", "stop_loss", "take_profit", "withdrawal", "margin_call"][number as usize]
    }
}

/// A fill, as numbers or as the values of a graph that give them.
#[derive(Clone, Copy, Debug)]
pub struct Trade<T = f64> {
    /// Its place among the schema's `assets`.
    pub asset: usize,
    /// The number that stands for its text, as in the trace.
    pub date: T,
    /// Negative for a sale, and 0 if there was no such fill.
    pub units: T,
    /// In dollars.
    pub price: T,
    /// In cents.
    pub fee: T,
    /// A [`Reason::number`].
    pub reason: T,
}

impl Trade {
    /// The price without the binary noise that slippage or a stop's arithmetic leaves in it.
    pub fn shown_price(&self) -> f64 {
        format!("{:.14e}", self.price).parse().unwrap_or(self.price)
    }
}

impl<T> Trade<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Trade<U> {
        let [date, units, price, fee, reason] =
            [self.date, self.units, self.price, self.fee, self.reason].map(convert);
        Trade { asset: self.asset, date, units, price, fee, reason }
    }
}
