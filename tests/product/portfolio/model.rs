//! The rules of `portfolio` as the manual gives them: one fill at a time, in exact fractions.

use num_rational::BigRational as Exact;
use num_traits::{Signed, ToPrimitive, Zero};

pub fn exact(numerator: i64, denominator: i64) -> Exact {
    Exact::new(numerator.into(), denominator.into())
}

fn whole(number: i64) -> Exact {
    exact(number, 1)
}

/// Money is in cents.
#[derive(Clone, Debug)]
pub struct Terms {
    pub start: i64,
    pub next_open: bool,
    pub fee: i64,
    pub fee_rate: Exact,
    pub slippage: Exact,
    pub short: bool,
    pub leverage: Exact,
    pub maintenance: Exact,
    /// For cash, and for debt.
    pub rates: [f64; 2],
    pub lots: Vec<Exact>,
}

/// An asset's prices, and the orders that are given once they are seen.
#[derive(Clone, Debug, Default)]
pub struct Bar {
    pub open: Exact,
    pub high: Exact,
    pub low: Exact,
    pub close: Exact,
    pub dividend: Exact,
    pub weight: Option<Exact>,
    pub buy: Exact,
    pub sell: Exact,
    pub invest: i64,
    /// The stop-loss and the take-profit.
    pub levels: [Option<Exact>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    pub bar: usize,
    pub asset: usize,
    pub units: Exact,
    pub fee: Exact,
    pub reason: &'static str,
}

#[derive(Clone)]
pub struct Account<'a> {
    terms: &'a Terms,
    pub cash: Exact,
    pub units: Vec<Exact>,
    levels: Vec<[Exact; 2]>,
    unpaid_interest: f64,
    /// Of the round trip that is open in each asset.
    gains: Vec<Exact>,
    pub round_trips: Vec<Exact>,
    pub fills: Vec<Fill>,
    pub is_ruined: bool,
}

fn cents(units: &Exact, price: &Exact) -> Exact {
    units * price * whole(100)
}

impl<'a> Account<'a> {
    pub fn new(terms: &'a Terms) -> Self {
        let none = vec![Exact::zero(); terms.lots.len()];
        Self {
            terms,
            cash: whole(terms.start),
            units: none.clone(),
            levels: vec![Default::default(); none.len()],
            unpaid_interest: 0.0,
            gains: none,
            round_trips: Vec::new(),
            fills: Vec::new(),
            is_ruined: false,
        }
    }

    fn values(&self, prices: &[Exact]) -> Vec<Exact> {
        self.units.iter().zip(prices).map(|(units, price)| cents(units, price)).collect()
    }

    pub fn worth(&self, prices: &[Exact]) -> Exact {
        &self.cash + self.values(prices).iter().map(Exact::round).sum::<Exact>()
    }

    fn is_invested(&self) -> bool {
        self.units.iter().any(|units| !units.is_zero())
    }

    fn fill(
        &mut self,
        (bar, asset): (usize, usize),
        units: Exact,
        quote: &Exact,
        flat: i64,
        reason: &'static str,
    ) {
        let terms = self.terms;
        if units.is_zero() {
            return;
        }
        let value = cents(&units, &(quote * (whole(1) + units.signum() * &terms.slippage))).round();
        let mut fee = whole(flat) + (value.abs() * &terms.fee_rate).ceil();
        if !terms.short && terms.leverage <= whole(1) {
            fee = fee.min(&self.cash - &value);
        }
        self.cash -= &value + &fee;
        self.gains[asset] -= &value + &fee;
        self.units[asset] += &units;
        if self.units[asset].is_zero() {
            self.round_trips.push(std::mem::take(&mut self.gains[asset]));
            self.levels[asset] = Default::default();
        }
        self.fills.push(Fill { bar, asset, units, fee, reason });
    }

    fn in_lots(&self, asset: usize, units: Exact) -> Exact {
        (units / &self.terms.lots[asset]).trunc() * &self.terms.lots[asset]
    }

    /// The units whose value, with their costs `times` over, fits in `budget`.
    fn fitting(
        &self,
        asset: usize,
        budget: Exact,
        times: &Exact,
        quote: &Exact,
        flat: i64,
    ) -> Exact {
        let Terms { fee_rate, slippage, .. } = self.terms;
        let with_fee = whole(1) + times * fee_rate;
        let mut budget = (budget - times * whole(flat)).max(whole(0));
        if !fee_rate.is_zero() {
            budget = (budget / &with_fee).floor() * &with_fee;
        }
        let cost_of_a_cent = with_fee + times * slippage * (whole(1) + fee_rate);
        self.in_lots(asset, budget / cost_of_a_cent / cents(&whole(1), quote))
    }

    fn room(&self, prices: &[Exact]) -> Exact {
        let values = self.values(prices);
        &self.terms.leverage * (&self.cash + values.iter().sum::<Exact>())
            - values.iter().map(Signed::abs).sum::<Exact>()
    }

    fn dividends(&mut self, next: &[Bar]) {
        for (asset, bar) in next.iter().enumerate() {
            let paid = cents(&self.units[asset], &bar.dividend).round();
            self.cash += &paid;
            self.gains[asset] += paid;
        }
    }

    fn orders(&mut self, bar: usize, seen: &[Bar], prices: &[Exact]) {
        let (terms, held) = (self.terms, self.units.clone());
        let worth = (&self.cash + self.values(prices).iter().sum::<Exact>()).max(whole(0));
        let allowed = |weight: Exact| if terms.short { weight } else { weight.max(whole(0)) };
        let weight = |asset: usize| seen[asset].weight.clone().map(allowed);
        let total: Exact = (0..held.len()).filter_map(weight).map(|weight| weight.abs()).sum();
        let weight = |asset| Some(weight(asset)? / (&total / &terms.leverage).max(whole(1)));
        let budget = |asset: usize| Some(weight(asset)? * &worth);
        let target = |asset: usize| match budget(asset) {
            Some(budget) => self.in_lots(asset, budget / cents(&whole(1), &prices[asset])),
            None => {
                let Bar { buy, sell, invest, .. } = &seen[asset];
                let invested =
                    self.fitting(asset, whole(*invest), &whole(1), &prices[asset], terms.fee);
                let [buy, sell] = [buy, sell].map(|units| self.in_lots(asset, units.clone()));
                let target = &held[asset] + buy + invested - sell;
                if terms.short { target } else { target.max(whole(0)) }
            }
        };
        let mut targets = Vec::from_iter((0..held.len()).map(target));
        let wished: Exact =
            targets.iter().zip(prices).map(|(units, price)| cents(units, price).abs()).sum();
        let has_costs = terms.fee > 0 || !(&terms.fee_rate + &terms.slippage).is_zero();
        for (asset, target) in targets.iter_mut().enumerate() {
            let Some(weight) = weight(asset) else { continue };
            let fees =
                (weight.abs() * whole(held.len() as i64)).max(whole(1)) * whole(terms.fee + 1);
            let change = cents(&(&*target - &held[asset]), &prices[asset]).abs();
            if (&*target * &held[asset]).is_positive()
                && change < if has_costs { fees } else { whole(1) }
            {
                *target = held[asset].clone();
            }
        }
        for (asset, (held, target)) in held.iter().zip(&targets).enumerate() {
            let kept = target.clone().clamp(held.clone().min(whole(0)), held.clone().max(whole(0)));
            self.fill((bar, asset), kept - held, &prices[asset], terms.fee, "order");
        }
        let flat = |asset: usize| if self.units[asset] == held[asset] { terms.fee } else { 0 };
        let flats = Vec::from_iter((0..held.len()).map(flat));
        let increase = |asset: usize| {
            let (kept, price) = (self.units[asset].abs(), &prices[asset]);
            let more = targets[asset].abs() - &kept;
            let Some(budget) = budget(asset) else { return more };
            let left = budget.abs() - cents(&kept, price);
            more.min(self.fitting(asset, left, &whole(1), price, flats[asset]))
        };
        let increases = Vec::from_iter((0..held.len()).map(increase));
        let all: Exact =
            increases.iter().zip(prices).map(|(units, price)| cents(units, price)).sum();
        let first_room = self.room(prices);
        for (asset, (mut more, price)) in increases.into_iter().zip(prices).enumerate() {
            let fitting = |room| self.fitting(asset, room, &terms.leverage, price, flats[asset]);
            if wished > &worth * &terms.leverage && more.is_positive() {
                more = fitting(&first_room * cents(&more, price) / &all).min(more);
            }
            more = more.min(fitting(self.room(prices)));
            self.fill((bar, asset), more * targets[asset].signum(), price, flats[asset], "order");
        }
        for (asset, bar) in seen.iter().enumerate() {
            let was_closed = !held[asset].is_zero() && self.units[asset].is_zero();
            for (standing, given) in self.levels[asset].iter_mut().zip(&bar.levels) {
                *standing = given.clone().filter(|_| !was_closed).unwrap_or(standing.clone());
            }
        }
    }

    /// Where and why a stop or a take-profit closes the position, and whether that is at the open.
    fn exit(&self, asset: usize, bar: &Bar) -> Option<(Exact, &'static str, bool)> {
        let (side, [stop, take]) = (self.units[asset].signum(), &self.levels[asset]);
        let (worst, best) =
            if side.is_positive() { (&bar.low, &bar.high) } else { (&bar.high, &bar.low) };
        let stops = |price: &Exact| stop.is_positive() && !((price - stop) * &side).is_positive();
        let takes = |price: &Exact| take.is_positive() && !((take - price) * &side).is_positive();
        match () {
            _ if stops(&bar.open) => Some((bar.open.clone(), "stop_loss", true)),
            _ if takes(&bar.open) => Some((bar.open.clone(), "take_profit", true)),
            _ if stops(worst) => Some((stop.clone(), "stop_loss", false)),
            _ if takes(best) => Some((take.clone(), "take_profit", false)),
            _ => None,
        }
    }

    fn stops(&mut self, bar: usize, next: &[Bar]) {
        let exits =
            Vec::from_iter(next.iter().enumerate().map(|(asset, bar)| self.exit(asset, bar)));
        let is_gone = |asset: usize| matches!(exits[asset], Some((_, _, true)));
        let price = |asset: usize, way: &Exact| {
            let Bar { open, high, low, .. } = &next[asset];
            let worst = match &exits[asset] {
                Some((price, "stop_loss", _) | (price, _, true)) => price,
                _ if self.units[asset].is_positive() => low,
                _ => high,
            };
            open + way * (worst - open)
        };
        let to_spare = |way: i64| {
            let prices = Vec::from_iter((0..next.len()).map(|asset| price(asset, &whole(way))));
            let values = self.values(&prices);
            let held = (0..next.len()).filter(|&asset| !is_gone(asset));
            let size: Exact = held.map(|asset| values[asset].abs()).sum();
            &self.cash + values.iter().sum::<Exact>() - size * &self.terms.maintenance
        };
        let (first, last) = (to_spare(0), to_spare(1));
        let call = last
            .is_negative()
            .then(|| if first.is_positive() { &first / (&first - last) } else { whole(0) });
        let exit = |asset: usize| match &call {
            Some(way) if !is_gone(asset) => Some((price(asset, way), "margin_call", false)),
            _ => exits[asset].clone(),
        };
        for (asset, exit) in Vec::from_iter((0..next.len()).map(exit)).into_iter().enumerate() {
            if let Some((price, reason, _)) = exit {
                self.fill((bar, asset), -&self.units[asset], &price, self.terms.fee, reason);
            }
        }
    }

    fn interest(&mut self, years: f64, closes: &[Exact]) {
        let [earns, costs] = self.terms.rates.map(|rate| libm::pow(1.0 + rate, years) - 1.0);
        let float = |amount: &Exact| amount.to_f64().unwrap();
        let shorts: f64 = self.values(closes).iter().map(|value| float(value).min(0.0)).sum();
        let cash = float(&self.cash);
        self.unpaid_interest += cash.max(0.0) * earns + (cash.min(0.0) + shorts) * costs;
        let paid = self.unpaid_interest.round();
        self.unpaid_interest -= paid;
        self.cash += whole(paid as i64);
    }

    /// Gives what was paid.
    fn withdraw(&mut self, bar: usize, wanted: Exact, closes: &[Exact]) -> Exact {
        let (terms, mut trial) = (self.terms, self.clone());
        let lacking = (&wanted - self.cash.clone().max(whole(0))).max(whole(0));
        let longs = Vec::from_iter(self.values(closes).into_iter().map(|it| it.max(whole(0))));
        for (asset, long) in
            longs.iter().enumerate().filter(|(_, it)| it.is_positive() && lacking.is_positive())
        {
            let share = (&lacking * long / longs.iter().sum::<Exact>()).ceil();
            let value = ((share + whole(terms.fee)) / (whole(1) - &terms.fee_rate)).ceil();
            let lot = cents(&terms.lots[asset], &closes[asset]) * (whole(1) - &terms.slippage);
            let units = ((value / lot).ceil() * &terms.lots[asset]).min(self.units[asset].clone());
            trial.fill((bar, asset), -units, &closes[asset], terms.fee, "withdrawal");
        }
        if &trial.cash - &self.cash >= lacking && trial.worth(closes) >= wanted {
            *self = trial;
            return wanted;
        }
        for (asset, close) in closes.iter().enumerate() {
            self.fill((bar, asset), -&self.units[asset], close, terms.fee, "withdrawal");
        }
        self.is_ruined = self.cash < wanted;
        wanted.min(self.cash.clone().max(whole(0)))
    }

    /// Plays from the bar before `bar` to that one, and gives the flow that was made.
    pub fn day(&mut self, bar: usize, [seen, next]: [&[Bar]; 2], years: f64, flow: i64) -> Exact {
        let closes = Vec::from_iter(next.iter().map(|bar| bar.close.clone()));
        let mut was_at_risk = self.is_invested();
        let seen_closes = Vec::from_iter(seen.iter().map(|bar| bar.close.clone()));
        let had_money = self.worth(&seen_closes).is_positive();
        if self.terms.next_open {
            self.dividends(next);
            self.orders(bar, seen, &Vec::from_iter(next.iter().map(|bar| bar.open.clone())));
        } else {
            self.orders(bar - 1, seen, &seen_closes);
            self.dividends(next);
        }
        was_at_risk |= self.is_invested();
        self.stops(bar, next);
        self.interest(years, &closes);
        let worth = self.worth(&closes);
        self.is_ruined = was_at_risk && (worth.is_negative() || worth.is_zero() && had_money);
        let moved = match flow {
            _ if self.is_ruined => whole(0),
            0.. => whole(flow),
            _ => -self.withdraw(bar, whole(-flow), &closes),
        };
        self.cash += &moved;
        moved
    }
}
