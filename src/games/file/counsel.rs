//! What a game file adds to the referee: which columns hold its orders, and the rule behind each.
//!
//! A game file states how each amount is rounded, so its ledgers get no leeway.

use super::names::{STAKED, TO_TABLE};
use super::rules::Rules;
use super::syntax::GameFile;
use crate::base::money::{Amount, Fraction, to_f64};
use crate::games::common::dollars;
use crate::games::referee::{Breach, Case, Counsel, LedgerRow, NeededColumns, RowOrders};
use crate::sim::game::{Bracket, CASH, Evening, GameGraph, Given, Kind, Role, Schema, WORTH};
use crate::sim::kernel::{Id, Narrowed, Op, Range, Term, unknowns};

pub struct FileCounsel<'a> {
    schema: &'a Schema,
    words: &'a [(String, Fraction)],
    /// Those of the bets, then those of the actions.
    orders: Vec<OrderCells>,
    /// Each column with the rule behind it, in the order in which a mistake is looked for.
    rules: Vec<(usize, String)>,
}

/// Where a ledger shows the amount of one bet or action, by places among the schema's columns.
struct OrderCells {
    /// Its place among the schema's actions.
    action: usize,
    amount: usize,
    /// What a bet gained. An action has none.
    result: Option<usize>,
    /// The stake of a bet that is not settled.
    riding: Option<usize>,
}

impl OrderCells {
    fn stakes(&self) -> impl Iterator<Item = usize> + use<> {
        [self.amount].into_iter().chain(self.riding)
    }
}

impl<'a> FileCounsel<'a> {
    pub fn new(file: &'a GameFile, rules: &Rules, schema: &'a Schema) -> Self {
        let place = |name: &str| schema.column(name).expect("the day has made this column");
        // The first action of a game with bets is `stake`, which only stands for one of them.
        let first_action = schema.actions.len() - file.actions.len();
        let bets = file.bets.iter().zip(1..).map(|(bet, action)| OrderCells {
            action,
            amount: place(&bet.name.text),
            result: Some(place(&bet.result_name())),
            riding: bet.riding_name().map(|name| place(&name)),
        });
        let actions = file.actions.iter().zip(first_action..).map(|(declared, action)| {
            OrderCells { action, amount: place(&declared.name.text), result: None, riding: None }
        });
        let orders = bets.chain(actions).collect();
        Self { schema, words: &file.words, orders, rules: column_rules(file, rules, schema) }
    }

    /// The actions that make a difference to a run on which the `absent` bets are never made.
    fn telling_actions(&self, game: &GameGraph, absent: &[&OrderCells]) -> Vec<&OrderCells> {
        let graph = &game.graph;
        let order = |action: usize| Term::Parameter(Given::Order(action).parameter());
        let id_of = |term: Term| graph.ids().find(|&id| graph.term(id) == term);
        let cell = |column: usize| game.ledger()[column];
        // A ledger names each bet itself, and never orders a `stake` on a level.
        let mut zeros = Vec::from_iter(self.schema.choices.as_ref().map(|_| order(0)));
        for bet in absent {
            zeros.push(order(bet.action));
            zeros.extend(bet.riding.map(|column| graph.term(cell(column))));
        }
        let actions = self.orders.iter().filter(|columns| columns.result.is_none());
        let actions = actions.filter_map(|columns| Some((columns, id_of(order(columns.action))?)));
        let (actions, amounts): (Vec<_>, Vec<Id>) = actions.unzip();

        // Every state counts but those that only keep an action's amount for the ledger.
        let copies = Vec::from_iter(actions.iter().map(|columns| cell(columns.amount)));
        let states = graph.states.iter().filter(|state| !copies.contains(&state.value));
        let values = Vec::from_iter(amounts.into_iter().chain(states.map(|state| state.next)));
        let given = |id: Id| zeros.contains(&graph.term(id)).then(|| Range::of(0.0));
        let day = Narrowed::new(graph, &values, given);
        let (amounts, evenings) = day.values.split_at(actions.len());
        let read = unknowns(&day.graph, evenings);
        let telling = actions.into_iter().zip(amounts).filter(|(_, amount)| read.contains(amount));
        telling.map(|(columns, _)| columns).collect()
    }

    /// The amount that `row` shows for an order, if it gives one.
    fn amount(&self, order: &OrderCells, row: &LedgerRow, morning: &Evening) -> Option<Bracket> {
        let claims = order.stakes().filter_map(|column| row.claims[column].as_ref());
        let claim = claims.max_by(|a, b| a.value.cmp(&b.value))?;
        let amount = match claim.decimal {
            Some(decimal) if !decimal.is_long => Bracket::exactly(decimal.value),
            _ => claim.bracket(),
        };
        // A stake that only rides on needs no order.
        let riding = order.riding.map(|column| morning.ledger[column]);
        if riding.is_some_and(|riding| amount.is_exact() && amount.high <= riding.low) {
            return None;
        }
        let action = &self.schema.actions[order.action];
        let per_one = Bracket::exactly(if action.kind == Kind::Money { 100.0 } else { 1.0 });
        let amount = Bracket::apply(Op::Divide, [amount, per_one, amount]);
        Some(Bracket::apply(Op::Max, [amount, Bracket::exactly(action.allowed.low), amount]))
    }

    /// The sentences that follow a column's rule, with the numbers of this day.
    fn circumstances(&self, case: &Case, column: usize) -> String {
        let (row, columns) = (case.row, &self.schema.columns);
        let money = |cents: f64| row.money(&Amount::truncated(cents));
        let morning = money(case.morning.ledger[CASH].low);
        if column != CASH {
            let is_order = self.orders.iter().any(|order| order.stakes().any(|own| own == column));
            return if is_order {
                format!(" The day began with {morning}.")
            } else {
                String::new()
            };
        }
        let mut flows = Vec::new();
        for (flow, cell) in columns.iter().zip(&case.evening.ledger) {
            let sign = flow.role.cash_sign();
            if sign != 0 && cell.is_exact() && cell.low != 0.0 {
                flows.push(match (flow.name == TO_TABLE, cell.low > 0.0) {
                    (true, true) => format!("{} onto the table", money(cell.low)),
                    (true, false) => format!("{} back from the table", money(-cell.low)),
                    (false, _) => format!("{} {}", flow.name, money(sign as f64 * cell.low)),
                });
            }
        }
        let flows = if flows.is_empty() { "nothing".into() } else { flows.join(", ") };
        let is_absent = |order: &OrderCells| order.stakes().all(|at| row.claims[at].is_none());
        let absent = match self.orders.iter().any(is_absent) {
            true => " An order that the row does not show counts as not given.",
            false => "",
        };
        format!(" From {morning}, these orders and this luck bring {flows}.{absent}")
    }
}

impl Counsel for FileCounsel<'_> {
    fn needs(&self, game: &GameGraph, has: &dyn Fn(&str) -> bool) -> NeededColumns {
        let name = |column: usize| self.schema.columns[column].name.as_str();
        let bets = self.orders.iter().filter(|order| order.result.is_some());
        let (mut made, mut absent): (Vec<_>, Vec<_>) =
            bets.partition(|bet| bet.stakes().chain(bet.result).any(|column| has(name(column))));
        let mut remark = "";
        if made.is_empty() && !absent.is_empty() {
            made.push(absent.remove(0));
            remark = if absent.is_empty() { "" } else { ", or those of another bet" };
        }
        let orders = made.into_iter().chain(self.telling_actions(game, &absent));
        NeededColumns { remark, ..NeededColumns::of(orders.flat_map(OrderCells::stakes).map(name)) }
    }

    fn orders(&self, row: &LedgerRow, morning: &Evening) -> Result<RowOrders, Breach> {
        let defaults = self.schema.actions.iter().map(|action| Bracket::exactly(action.default));
        let mut amounts = Vec::from_iter(defaults);
        for order in &self.orders {
            if let Some(amount) = self.amount(order, row, morning) {
                amounts[order.action] = amount;
            }
        }
        Ok(RowOrders { amounts, ..RowOrders::default() })
    }

    fn value_of_word(&self, word: &str) -> Option<f64> {
        // A number as Wagerlab itself prints it has been translated already.
        let is_plain = word.parse().is_ok_and(|number: f64| number.to_string() == word);
        let word = word.to_lowercase();
        let found = self.words.iter().find(|(own, _)| *own == word && !is_plain);
        found.map(|(_, value)| to_f64(value))
    }

    fn compare(&self, case: &Case) -> Result<(), Breach> {
        self.rules.iter().try_for_each(|(column, rule)| {
            // The worth follows from the other cells, which may say more than the draws have.
            let evening = if *column == WORTH { case.carried } else { case.evening };
            let words = || format!("{rule}{}", self.circumstances(case, *column));
            case.row.expect_within(*column, evening.ledger[*column], words)
        })
    }
}

/// Each column with the rule behind it: the orders, what they bring, and then the balances.
fn column_rules(file: &GameFile, rules: &Rules, schema: &Schema) -> Vec<(usize, String)> {
    let mut all = Vec::new();
    let mut add = |name: &str, rule: &str| {
        all.extend(schema.column(name).map(|column| (column, rule.to_owned())));
    };
    for draw in file.draws.iter().filter(|draw| !draw.column.is_untraced) {
        let rule = match draw.deal {
            Some(_) => {
                "A deal takes a card that is left in its deck, and is -1 where its `when` does not hold."
            }
            None => "The game's data gives this draw.",
        };
        add(&draw.name.text, rule);
    }
    for action in &file.actions {
        add(&action.name.text, "An action is rounded for its kind, and kept within its limits.");
    }
    let [least, step] = [rules.limits.min_stake, rules.limits.stake_step].map(dollars);
    let stake = format!(
        "A stake is 0, or at least {least} in steps of {step}. It is placed while its bet is open, \
         within the limits and the cash that is not yet staked."
    );
    for bet in &file.bets {
        let (name, Some(riding)) = (&bet.name.text, bet.riding_name()) else {
            add(&bet.name.text, &stake);
            continue;
        };
        let rides = format!(
            "{stake} It cannot be taken back, and stands in `{riding}` until the day on which it \
             is settled, when it stands in `{name}`."
        );
        add(name, &rides);
        add(&riding, &rides);
    }
    for bet in &file.bets {
        add(
            &bet.result_name(),
            "A stake that is settled gains what its bet pays on this luck, rounded down to a cent.",
        );
    }
    if file.has_staying_bets() {
        add(TO_TABLE, "It is the day's increase in all that rides.");
    }
    for step in file.steps.iter().filter(|step| step.cash.is_some()) {
        add(&step.column.text, "A step adds its `cash` when it happens, to the nearest cent.");
    }
    if schema.column(STAKED).is_some_and(|at| schema.columns[at].role == Role::Stake) {
        add(STAKED, "It is the sum of what the day's steps have staked.");
    }
    for state in &file.states.all {
        add(
            &state.name.text,
            "A state is what the day's steps leave, on these orders and this luck.",
        );
    }
    add("cash", "The cash changes by the bets and the steps.");
    match file.worth {
        Some(_) => add("worth", "The worth is the game's `worth`, and any stakes that ride."),
        None => add("worth", "The worth is the cash, and any stakes that ride."),
    }
    all
}
