//! The fills of a game that trades assets: the rows of `trades.csv`.

/// Why a fill was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Order,
    StopLoss,
    TakeProfit,
    Withdrawal,
    MarginCall,
    Delisted,
}

impl Reason {
    pub fn number(self) -> f64 {
        (self as u8).into()
    }

    /// The word for the reason with that [`Self::number`].
    pub fn name(number: f64) -> &'static str {
        ["order", "stop_loss", "take_profit", "withdrawal", "margin_call", "delisted"]
            [number as usize]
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
    /// Where such a fill may close a position. Its profit is NaN if this one did not.
    pub trip: Option<RoundTrip<T>>,
}

/// A position from its first fill to its last.
#[derive(Clone, Copy, Debug)]
pub struct RoundTrip<T = f64> {
    /// A date, as a [`Trade`] has it.
    pub opened: T,
    /// The average, and the highest and the lowest price while it was held.
    pub prices: [T; 3],
    /// In cents, after fees and with dividends.
    pub profit: T,
}

impl Trade {
    /// The price without the binary noise that slippage or a stop's arithmetic leaves in it.
    pub fn shown_price(&self) -> f64 {
        Self::shown(self.price)
    }

    /// The same for any `price`.
    pub fn shown(price: f64) -> f64 {
        format!("{price:.14e}").parse().unwrap_or(price)
    }
}

impl<T> Trade<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Trade<U> {
        let [date, units, price, fee, reason] =
            [self.date, self.units, self.price, self.fee, self.reason].map(&mut convert);
        let trip = self.trip.map(|RoundTrip { opened, prices, profit }| RoundTrip {
            opened: convert(opened),
            prices: prices.map(&mut convert),
            profit: convert(profit),
        });
        Trade { asset: self.asset, date, units, price, fee, reason, trip }
    }
}
