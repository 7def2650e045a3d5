//! [`FieldMeaning`]: what each of the game's own fields stands for.

#[derive(Clone, Copy)]
pub enum FieldMeaning {
    OfAsset(usize, AssetPart),
    Assets,
    /// NaN, which as a weight or a stop changes nothing.
    Unchanged,
    LastFlow,
    TotalDividend,
    Year,
    Month,
    Weekday,
    NewMonth,
    NewYear,
    Anniversary,
    YearsLeft,
    PriceLevel,
}

#[derive(Clone, Copy)]
pub enum AssetPart {
    Close,
    Open,
    High,
    Low,
    LastChange,
    Units,
    Affordable,
    Weight,
    EntryPrice,
    StopLoss,
    TakeProfit,
    Lot,
    LastDividend,
    Listed,
    Column(usize),
}

impl FieldMeaning {
    /// Whether it is the same whatever the account holds of an asset.
    pub fn is_of_market(self) -> bool {
        use AssetPart::*;
        !matches!(
            self,
            Self::OfAsset(_, Units | Affordable | Weight | EntryPrice | StopLoss | TakeProfit)
        )
    }
}
