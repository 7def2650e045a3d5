//! Judging a ledger of `investment`. The day is played by the game's own events and actions, and
//! forks into a [`Branch`] for each way in which an event that is left to chance could have gone.

use num_integer::Integer;

use super::Investment;
use super::action::{Action, FLOWS, LOAN_PAYMENT, LOAN_REFUND, pay_loan};
use super::event::{Due, Phase};
use super::game::{DaySchedule, rehearse};
use super::state::{CASH, DAY, HOLDINGS, State};
use crate::base::luck::WORDS;
use crate::base::money::Amount;
use crate::games::referee::{Breach, LedgerRow, Luck, OPENING, Referee};
use crate::sim::game::End;
use crate::sim::game::scalar::{RunDay, ScalarGame};

/// The most ways for one day to have gone that are followed at once.
const MOST_BRANCHES: usize = 4096;
/// The most times in a day that a player is taken to have gone from buying back to selling.
const MOST_ROUNDS: usize = 1000;
/// The place of the first flow in a ledger.
const FIRST_FLOW: usize = 2 + HOLDINGS.len();

pub struct InvestmentReferee<'a> {
    game: &'a Investment,
    schedule: DaySchedule,
    /// Every position that fits the rows so far. There are several if an event left no mark on them.
    states: Vec<State>,
}

#[derive(Clone)]
struct Branch {
    state: State,
    /// In the order in which they came.
    flows: Vec<CashChange>,
    draws: Vec<EventDraw>,
}

#[derive(Clone)]
struct CashChange {
    flow: usize,
    change: Amount,
    before: Amount,
}

/// An event whose chance made a difference.
#[derive(Clone, PartialEq)]
struct EventDraw {
    event: usize,
    came_about: bool,
}

impl Branch {
    /// Does `step`, and books what it does to the cash under `flow`.
    fn book<T>(
        &mut self,
        day: u32,
        flow: usize,
        step: impl FnOnce(&mut State, &mut RunDay) -> T,
    ) -> T {
        let before = self.state[CASH].clone();
        let done = rehearse(day, |day| step(&mut self.state, day));
        let change = &self.state[CASH] - &before;
        self.flows.extend((!change.is_zero()).then_some(CashChange { flow, change, before }));
        done
    }

    fn total(&self, flow: usize) -> Amount {
        let own = self.flows.iter().filter(|entry| entry.flow == flow);
        own.fold(Amount::ZERO, |sum, entry| &sum + &entry.change)
    }
}

impl<'a> InvestmentReferee<'a> {
    pub fn new(game: &'a Investment) -> Self {
        Self { game, schedule: DaySchedule::default(), states: vec![game.start()] }
    }

    fn ledger(&self, branch: &Branch) -> Vec<Amount> {
        let state = &branch.state;
        let mut ledger = vec![state[CASH].clone(), self.game.worth(state)];
        ledger.extend(HOLDINGS.map(|(_, slot)| state[slot].clone()));
        ledger.extend((0..FLOWS.len() + self.game.events.len()).map(|flow| branch.total(flow)));
        ledger
    }

    fn pass(
        &self,
        phase: Phase,
        mut branches: Vec<Branch>,
        row: &LedgerRow,
    ) -> Result<Vec<Branch>, Breach> {
        for &due in self.schedule.due(phase) {
            branches = self.meet(due, branches, row)?;
        }
        branches.iter_mut().for_each(|branch| self.game.close(phase, &mut branch.state));
        Ok(branches)
    }

    fn meet(
        &self,
        due: Due,
        branches: Vec<Branch>,
        row: &LedgerRow,
    ) -> Result<Vec<Branch>, Breach> {
        let (event, mut forks) = (&self.game.events[due.event], Vec::new());
        let threshold = event.chance.as_ref().map_or(WORDS as u64, |chance| chance.threshold);
        for mut branch in branches {
            let spared = (threshold < WORDS as u64).then(|| branch.clone());
            let happen = |state: &mut State, day: &mut RunDay| {
                event.happen(due.sure, state, &self.game.prices, day)
            };
            if threshold > 0 {
                let happened = branch.book(row.day, event.flow, happen);
                happened.map_err(|error| {
                    Breach::new("cash", None, format!("{}: {}.", event.name, error.message()))
                })?;
            }
            // A formula that reads the worth leaves it in the state.
            let differs = |spared: &Branch| {
                spared.state[CASH] != branch.state[CASH]
                    || spared.state.holdings() != branch.state.holdings()
            };
            if let Some(mut spared) = spared.filter(differs) {
                spared.draws.push(EventDraw { event: due.event, came_about: false });
                branch.draws.push(EventDraw { event: due.event, came_about: true });
                forks.push(spared);
            }
            forks.push(branch);
        }
        let claim = row.claims[FIRST_FLOW + event.flow].as_ref();
        let fits =
            |branch: &Branch| claim.is_none_or(|claim| claim.admits(&branch.total(event.flow)));
        if forks.len() > 1 && forks.iter().any(fits) {
            forks.retain(fits);
        }
        if forks.len() > MOST_BRANCHES {
            let rule = "Too many events are left to chance to tell them from the cash. Give each its column.";
            return Err(Breach::new(&event.column, None, rule));
        }
        Ok(forks)
    }

    /// How many times `row` has done `action`, by the money in its column.
    fn count(&self, action: Action, state: &State, row: &LedgerRow) -> Amount {
        let price = action.price(&self.game.prices);
        if price.is_zero() {
            // Only the holdings can tell of something that costs or fetches nothing.
            let slot = match action {
                Action::BuyRealEstate | Action::SellRealEstate => 0,
                Action::BuyGold | Action::SellGold => 1,
                Action::Loan => 2,
            };
            let (name, slot) = HOLDINGS[slot];
            let more = row.claim(name).map(|claim| &claim.value - &state[slot]).unwrap_or_default();
            return match action {
                Action::SellGold | Action::SellRealEstate => -&more,
                Action::BuyGold => more,
                _ => more.min(Amount::new(1)),
            }
            .max(Amount::ZERO);
        }
        let Some(claim) = row.claim(action.name()) else { return Amount::ZERO };
        let (money, most) = (claim.value.abs(), action.most(state, &self.game.prices));
        match (&money - &(&most * price)).abs() <= claim.slack {
            true => most,
            false => money.to_big().div_floor(&price.to_big()).into(),
        }
    }

    /// Does the row's actions in some order that allows them all, as a person may choose any.
    fn act(&self, branch: Branch, row: &LedgerRow) -> Result<Branch, Breach> {
        use Action::{BuyGold as Gold, BuyRealEstate as Estate, Loan, SellGold, SellRealEstate};
        let (prices, mut refusal) = (&self.game.prices, None);
        let purchases = [
            [Estate, Loan, Gold],
            [Estate, Gold, Loan],
            [Loan, Estate, Gold],
            [Loan, Gold, Estate],
            [Gold, Estate, Loan],
            [Gold, Loan, Estate],
        ];
        for purchases in purchases {
            let (mut branch, mut left) = (branch.clone(), [const { None }; Action::ALL.len()]);
            for _ in 0..MOST_ROUNDS {
                let mut is_stuck = true;
                for action in [SellGold, SellRealEstate].into_iter().chain(purchases) {
                    let left = left[action as usize]
                        .get_or_insert_with(|| self.count(action, &branch.state, row));
                    let count = action.most(&branch.state, prices).min(left.clone());
                    if count > Amount::ZERO {
                        branch.book(row.day, action as usize, |state, day| {
                            action.carry_out(&count, state, prices, day)
                        });
                        (*left, is_stuck) = (&*left - &count, false);
                    }
                }
                if is_stuck {
                    break;
                }
            }
            let is_left = |&action: &Action| left[action as usize] > Some(Amount::ZERO);
            let Some(action) = Action::ALL.into_iter().find(is_left) else { return Ok(branch) };
            refusal.get_or_insert_with(|| {
                let count = left[action as usize].take().unwrap_or_default();
                let rule = format!(
                    "No more is allowed: \"{}\"",
                    action.refusal(&count, &branch.state, prices)
                );
                Breach::new(action.name(), Some(branch.total(action as usize)), rule)
            });
        }
        Err(refusal.expect("there are orders to try"))
    }

    fn play(&self, row: &LedgerRow) -> Result<Vec<Branch>, Breach> {
        let mut branches = Vec::new();
        for mut state in self.states.iter().cloned() {
            state[DAY] = Amount::new(row.day.into());
            branches.push(Branch { state, flows: Vec::new(), draws: Vec::new() });
        }
        let (mut acted, mut refusal) = (Vec::new(), None);
        for mut branch in self.pass(Phase::Morning, branches, row)? {
            branch
                .book(row.day, LOAN_PAYMENT, |state, day| pay_loan(state, &self.game.prices, day));
            let of_loan = branch.flows.last_mut().filter(|entry| entry.flow == LOAN_PAYMENT);
            if let Some(CashChange { flow, change, .. }) = of_loan {
                *flow = if change.is_negative() { LOAN_PAYMENT } else { LOAN_REFUND };
            }
            match self.act(branch, row) {
                Ok(branch) => acted.push(branch),
                Err(breach) => refusal = refusal.or(Some(breach)),
            }
        }
        match refusal {
            Some(breach) if acted.is_empty() => Err(breach),
            _ => self.pass(Phase::Evening, acted, row),
        }
    }

    /// The first thing, in the order of the day, in which `row` differs from `branch`.
    fn compare(&self, branch: &Branch, row: &LedgerRow) -> Result<(), Breach> {
        let (ledger, column) =
            (self.ledger(branch), |flow: usize| &row.schema.columns[FIRST_FLOW + flow].name);
        let course = || {
            let told =
                |entry: &CashChange| format!("{} {}", column(entry.flow), row.money(&entry.change));
            let steps = branch.flows.iter().map(told);
            let start = branch.flows.first().map_or(&branch.state[CASH], |first| &first.before);
            let steps =
                Some(Vec::from_iter(steps).join(", then ")).filter(|steps| !steps.is_empty());
            format!(
                "From {}, the day brings {}.",
                row.money(start),
                steps.as_deref().unwrap_or("nothing")
            )
        };
        for CashChange { flow, before, .. } in &branch.flows {
            row.expect(&ledger, column(*flow), || match Action::ALL.get(*flow) {
                Some(action) => format!(
                    "They go whole, at {} each, and money spent is negative.",
                    row.money(action.price(&self.game.prices))
                ),
                None => format!(
                    "It acts on {}, the cash that what comes before it leaves. {}",
                    row.money(before),
                    course()
                ),
            })?;
        }
        for flow in 0..ledger.len() - FIRST_FLOW {
            row.expect(&ledger, column(flow), || {
                format!("It does not happen on this day. {}", course())
            })?;
        }
        row.expect_all(&ledger, |column| match column {
            "cash" => format!("Each event acts on the cash that the one before it leaves. {}", course()),
            "worth" => "The worth is the cash, what the holdings would sell for, and a running loan's refund.".into(),
            _ => "Holdings change by the day's actions and events, and by the payments on a loan.".into(),
        })
    }
}

impl Referee for InvestmentReferee<'_> {
    fn restart(&mut self) {
        self.states = vec![self.game.start()];
    }

    fn follow(&mut self, row: &LedgerRow, luck: &mut Luck) -> Result<(), Breach> {
        if row.day == 0 {
            let opening = Branch { state: self.game.start(), flows: Vec::new(), draws: Vec::new() };
            return row.expect_all(&self.ledger(&opening), |_| OPENING.into());
        }
        self.game.schedule(row.day, &mut self.schedule);
        let branches = self.play(row)?.into_iter();
        let (fitting, others): (Vec<_>, Vec<_>) =
            branches.partition(|branch| row.agrees(&self.ledger(branch)));
        let Some(first) = fitting.first() else {
            let distance = |branch: &&Branch| (&branch.state[CASH] - &row.amount("cash")).abs();
            return self
                .compare(others.iter().min_by_key(distance).expect("a day has a branch"), row);
        };
        let is_sure = |draw: &&EventDraw| fitting.iter().all(|other| other.draws.contains(draw));
        for draw in first.draws.iter().filter(is_sure) {
            let event = &self.game.events[draw.event];
            let chance =
                event.chance.as_ref().map_or(1.0, |chance| chance.threshold as f64 / WORDS);
            luck.record(&format!("`{}` happened", event.name), chance, draw.came_about);
        }
        self.states = fitting.into_iter().map(|branch| branch.state).collect();
        let key = |state: &State| (state[CASH].clone(), state.holdings().to_vec());
        self.states.sort_by_key(key);
        self.states.dedup_by_key(|state| key(state));
        Ok(())
    }

    fn standing(&self) -> (Amount, Option<End>) {
        (self.game.worth(&self.states[0]), self.game.check(&self.states[0]))
    }
}
