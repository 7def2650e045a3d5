//! [`GraphReferee`]: the referee of every game that has a graph.
//!
//! It takes a day's orders and draws from the row. Where the ledger has no column for a draw, it
//! plays each [`Way`] in which that can fall, and takes the one that comes nearest to the row.

use rustc_hash::FxHashMap;

use super::contract::{NeededColumns, Referee};
use super::counsel::{Case, Counsel};
use super::luck::Luck;
use super::row::{Breach, LedgerRow, OPENING};
use crate::base::luck::WORDS;
use crate::base::money::Amount;
use crate::games::common::CEILING;
use crate::sim::game::{
    Bracket, CASH, DayInputs, Draw, End, Evening, GameGraph, RunPosition, Stepper, WORTH,
};

/// So many of a game's draws are tested in pairs.
const MOST_PAIRED: usize = 6;
const FAULT: &str = "With these orders and this luck, an amount in the game's rules is infinite, \
                     not a number or a negative stake, so the day cannot be played.";

/// For a game of which at most one draw has no column, and that one has few outcomes.
pub struct GraphReferee<'a> {
    counsel: Box<dyn Counsel + 'a>,
    stepper: Stepper,
    /// The inputs of the graph, before a row's draws are put in.
    any_luck: Vec<Bracket>,
    /// For each choice that has been met, the ways of the draw that has no column.
    ways: FxHashMap<usize, Vec<Way>>,
    /// The worth on day 0, in cents.
    start: f64,
    position: RunPosition,
    evening: Evening,
    /// Whether this run has rounded otherwise than the rules do.
    has_strayed: bool,
    has_lost_track: bool,
}

/// Outcomes of a draw that the day cannot tell apart.
struct Way {
    /// What comes about, as in "`red` won".
    what: String,
    chance: f64,
    /// One word of luck that leads to it.
    word: u64,
    /// The number of the graph's input, and its value for that word.
    input: Option<(usize, Bracket)>,
}

impl<'a> GraphReferee<'a> {
    pub fn new(game: GameGraph, counsel: impl Counsel + 'a) -> Self {
        let stepper = Stepper::new(game);
        let position = stepper.opening();
        let evening = stepper.evening(&position);
        Self {
            counsel: Box::new(counsel),
            any_luck: stepper.any_luck(),
            ways: FxHashMap::default(),
            start: evening.ledger[WORTH].low,
            stepper,
            position,
            evening,
            has_strayed: false,
            has_lost_track: false,
        }
    }

    /// Each draw that has a column, with the place of that.
    fn shown_draws(&self) -> impl Iterator<Item = (&Draw, usize)> {
        self.stepper.game.draws.iter().filter_map(|draw| Some((draw, draw.column?)))
    }

    /// The ways in which a day can go for a `choice`, once the row's own draws are known.
    fn ways(&self, choice: usize) -> Vec<Way> {
        let Some(draw) = self.stepper.game.draws.iter().find(|draw| draw.column.is_none()) else {
            return vec![Way { what: String::new(), chance: 1.0, word: 0, input: None }];
        };
        let mut ways = Vec::<Way>::new();
        for outcome in 0..draw.distribution.outcomes() {
            let words = draw.distribution.words_of(&(outcome..outcome + 1));
            if words.is_empty() {
                continue;
            }
            let what = self.counsel.outcome_name(choice, words.start);
            let chance = (words.end - words.start) as f64 / WORDS;
            let value = Bracket::exactly(draw.distribution.input_in(&(outcome..outcome + 1)).low);
            let input = Some((draw.input, value));
            match ways.iter_mut().find(|way| way.what == what) {
                Some(same) => same.chance += chance,
                None => ways.push(Way { what, chance, word: words.start, input }),
            }
        }
        ways
    }

    /// The graph's inputs that give the draws of `row`.
    fn luck_of(&self, row: &LedgerRow) -> Result<Vec<Bracket>, Breach> {
        let mut luck = self.any_luck.clone();
        for (Draw { name, distribution, input, .. }, column) in self.shown_draws() {
            let claim = row.claims[column].as_ref();
            if distribution.moves_a_price() {
                claim.ok_or_else(|| Breach::new(name, None, "Every day ends with a price."))?;
                continue;
            }
            let drawn = claim.and_then(|claim| claim.decimal);
            let value = drawn.and_then(|drawn| distribution.input_for(drawn.value, drawn.blur));
            luck[*input] = value.ok_or_else(|| {
                let values = distribution.describe_drawn();
                Breach::new(name, None, format!("It is drawn every day, and is {values}."))
            })?;
        }
        Ok(luck)
    }

    /// The position after `today`, on which the orders may overdraw the cash by `credit` cents.
    fn play(&self, row: &LedgerRow, today: &DayInputs, credit: f64) -> RunPosition {
        let stepper = &self.stepper;
        let mut position;
        if credit > 0.0 {
            let mut morning = self.position.clone();
            stepper.set(&mut morning, CASH, self.evening.ledger[CASH].low + credit);
            position = stepper.play(&morning, today);
            let cash = stepper.evening(&position).ledger[CASH].low - credit;
            stepper.set(&mut position, CASH, cash.max(0.0));
        } else {
            position = stepper.play(&self.position, today);
        }
        // A price may have moved to any other, so the row's own is taken.
        for (_, column) in self.shown_draws().filter(|(draw, _)| draw.distribution.moves_a_price())
        {
            let price = row.claims[column].as_ref().map_or(0.0, |claim| claim.value.to_f64());
            stepper.set(&mut position, column, price.clamp(0.0, CEILING));
        }
        position
    }

    /// Where rounded numbers leave the day in doubt, the one position that the row allows, in place
    /// of the `rough` one that covers all. It fails if the row allows none.
    fn path_taken(
        &self,
        row: &LedgerRow,
        today: &DayInputs,
        rough: &RunPosition,
    ) -> Result<Option<RunPosition>, Breach> {
        let paths = (!rough.is_exact()).then(|| self.stepper.play_each_path(&self.position, today));
        let Some(mut paths) = paths.flatten() else { return Ok(None) };
        paths.retain(|path| !path.has_fault);
        let cash = row.amount("cash").to_f64();
        let distance =
            |path: &RunPosition| (self.stepper.evening(path).ledger[CASH].low - cash).abs();
        paths.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (mut allowed, mut nearest_breach) = (Vec::new(), None);
        for mut path in paths {
            let evening = &self.stepper.evening(&path);
            let as_played = path.clone();
            self.carry(&mut path, row, evening);
            let (morning, carried) = (&self.evening, &self.stepper.evening(&path));
            let ways = std::slice::from_ref(evening);
            let case = Case { row, choice: today.choice, morning, ways, evening, word: 0, carried };
            match self.counsel.compare(&case) {
                Ok(()) => allowed.push(as_played),
                Err(breach) => nearest_breach = nearest_breach.or(Some(breach)),
            }
        }
        match allowed.pop() {
            Some(path) => Ok(allowed.iter().all(|other| other.is_same_as(&path)).then_some(path)),
            None => nearest_breach.map_or(Ok(None), Err),
        }
    }

    /// Whether rounded numbers leave so much open about the cash of `evening` that no mistake in it
    /// would show: a tenth of it or of the start, and at least a dollar.
    fn is_lost_track_of(&self, row: &LedgerRow, evening: &Evening) -> bool {
        let (cash, size) =
            (evening.ledger[CASH], row.amount("cash").to_f64().abs().max(self.start.abs()));
        cash.high - cash.low > (size / 10.0).max(100.0)
    }

    /// Makes `position` that from which the next day starts, where the rules have left `evening`.
    fn carry(&self, position: &mut RunPosition, row: &LedgerRow, evening: &Evening) {
        if let Some(rounding) = self.counsel.rounding() {
            let cash = row.own_cash(evening.ledger[CASH].low).min(rounding.most_cash);
            return self.stepper.set(position, CASH, cash);
        }
        for (column, claim) in row.claims.iter().enumerate() {
            let Some(claim) = claim else { continue };
            self.stepper.narrow(position, column, claim.bracket());
        }
    }

    /// Counts the draws that the row shows.
    fn count_draws(&self, case: &Case, luck: &mut Luck) {
        // The chances of a card change with its deck.
        let counted = || self.shown_draws().filter(|(draw, _)| draw.weight.is_none());
        for (Draw { name, distribution, .. }, column) in counted() {
            let trials = match case.row.claims[column].as_ref().and_then(|claim| claim.decimal) {
                Some(drawn) => distribution.trials(name, drawn.value, case.row.day % 2 == 1),
                None => {
                    let [before, after] = [case.morning, case.evening].map(|at| at.ledger[column]);
                    distribution.trials_of_move(name, before.low, after.low)
                }
            };
            for trial in &trials {
                luck.record(&trial.what, trial.chance, trial.came_about);
            }
        }
        // A program that rolls once for several dice has each of them fair.
        let drawn = |(draw, column): (_, usize)| {
            Some((draw, case.row.claims[column].as_ref()?.decimal?.value))
        };
        let drawn: Vec<(&Draw, f64)> = counted().filter_map(drawn).take(MOST_PAIRED).collect();
        for (place, (first, value)) in drawn.iter().enumerate() {
            for (second, other) in &drawn[place + 1..] {
                if let Some(chance) = first.distribution.chance_of_same(&second.distribution) {
                    let what = format!("`{}` and `{}` came up alike", first.name, second.name);
                    luck.record(&what, chance, value == other);
                }
            }
        }
    }

    /// Counts which of `ways` was taken, unless a tiny stake or a cap makes two of them look alike.
    fn count_way(&self, case: &Case, ways: &[Way], luck: &mut Luck) {
        let cash_after = |(way, evening): (&Way, &Evening)| {
            let leeway = case.row.allows(self.counsel.cash_leeway(case, way.word));
            let cash = evening.ledger[CASH];
            Bracket::between(cash.low - leeway, cash.high + leeway)
        };
        let mut cash = Vec::from_iter(ways.iter().zip(case.ways).map(cash_after));
        cash.sort_by(|a, b| a.low.total_cmp(&b.low));
        if cash.windows(2).all(|pair| pair[0].high < pair[1].low) {
            // Of two ways, the count of one is that of the other.
            let counted = if ways.len() == 2 { &ways[..1] } else { ways };
            for way in counted {
                luck.record(&way.what, way.chance, way.word == case.word);
            }
        }
    }

    fn compare_opening(&self, row: &LedgerRow) -> Result<(), Breach> {
        for (column, &right) in self.evening.ledger.iter().enumerate() {
            if self.counsel.counts_at_opening(&row.schema.columns[column].name) {
                row.expect_within(column, right, || OPENING.into())?;
            }
        }
        Ok(())
    }
}

impl Referee for GraphReferee<'_> {
    fn needs(&self, has: &dyn Fn(&str) -> bool) -> NeededColumns {
        let mut needs = self.counsel.needs(&self.stepper.game, has);
        needs.columns.extend(self.shown_draws().map(|(draw, _)| draw.name.clone()));
        needs
    }

    fn restart(&mut self) {
        self.position = self.stepper.opening();
        self.evening = self.stepper.evening(&self.position);
        self.has_strayed = false;
    }

    fn follow(&mut self, row: &LedgerRow, luck: &mut Luck) -> Result<(), Breach> {
        if row.day == 0 {
            return self.compare_opening(row);
        }
        let orders = self.counsel.orders(row, &self.evening)?;
        let choice = orders.choice;
        if !self.ways.contains_key(&choice) {
            self.ways.insert(choice, self.ways(choice));
        }
        let ways = &self.ways[&choice];
        let mut today = DayInputs { choice, orders: orders.amounts, luck: self.luck_of(row)? };
        let mut positions = Vec::new();
        for way in ways {
            way.input.into_iter().for_each(|(input, value)| today.luck[input] = value);
            positions.push(self.play(row, &today, orders.credit));
        }
        if let [position] = &mut positions[..]
            && let Some(path) = self.path_taken(row, &today, position)?
        {
            *position = path;
        }
        let evenings = Vec::from_iter(positions.iter().map(|end| self.stepper.evening(end)));
        let cash = row.amount("cash");
        let distance =
            |&way: &usize| (&Amount::truncated(evenings[way].ledger[CASH].low) - &cash).abs();
        let taken = (0..ways.len()).min_by_key(distance).unwrap_or(0);

        let (mut position, evening) = (positions.swap_remove(taken), &evenings[taken]);
        if position.has_fault {
            return Err(Breach::new("day", None, FAULT));
        }
        self.carry(&mut position, row, evening);
        let carried = self.stepper.evening(&position);
        let (morning, word) = (&self.evening, ways[taken].word);
        let case = Case { row, choice, morning, ways: &evenings, evening, word, carried: &carried };
        self.counsel.compare(&case)?;
        self.has_lost_track = self.is_lost_track_of(row, evening);
        self.count_draws(&case, luck);
        self.count_way(&case, ways, luck);
        if let Some(rounding) = self.counsel.rounding() {
            self.has_strayed |= row.strays_from(&evening.amounts(), rounding.columns);
        }
        (self.position, self.evening) = (position, carried);
        Ok(())
    }

    fn has_lost_track(&self) -> bool {
        self.has_lost_track
    }

    fn value_of_word(&self, column: usize, word: &str) -> Option<f64> {
        let is_draw = self.shown_draws().any(|(_, own)| own == column);
        self.counsel.value_of_word(word).filter(|_| is_draw)
    }

    fn standing(&self) -> (Amount, Option<End>) {
        (Amount::truncated(self.evening.ledger[WORTH].low), self.evening.end)
    }

    fn is_end_in_doubt(&self) -> bool {
        let worth = self.evening.ledger[WORTH];
        let is_outcome_open = !worth.is_exact() && worth.meets(Bracket::exactly(self.start));
        self.evening.is_end_in_doubt
            || is_outcome_open
            || self.has_strayed && self.counsel.is_near_end(&self.evening)
    }
}
