//! Random game files, played by the binary and by a model that works in exact fractions.

use std::collections::HashMap;

use num_rational::BigRational as Exact;
use num_traits::{Signed, ToPrimitive, Zero};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::PATHS;
use crate::check::check;
use crate::sandbox::{Output, Row, Sandbox};

const RUNS: u64 = 4;
const DAYS: i64 = 20;
const STATES: [&str; 3] = ["s0", "s1", "h0"];
const BETS: [&str; 3] = ["b0", "b1", "b2"];
const ACTIONS: [(&str, &str); 3] = [("a0", "money"), ("a1", "count"), ("a2", "flag")];

type Values = HashMap<String, Exact>;

fn ratio(above: i64, below: i64) -> Exact {
    Exact::new(above.into(), below.into())
}

fn whole(number: i64) -> Exact {
    ratio(number, 1)
}

#[derive(Clone)]
enum Expr {
    Number(i64, i64),
    Name(&'static str),
    /// An operator or a function.
    Call(&'static str, Vec<Expr>),
}

fn call<const N: usize>(name: &'static str, inputs: [Expr; N]) -> Expr {
    Expr::Call(name, inputs.into())
}

impl Expr {
    fn between(self, low: i64, high: i64) -> Self {
        call("min", [call("max", [self, Self::Number(low, 1)]), Self::Number(high, 1)])
    }

    fn in_parts(self, per_one: i64) -> Self {
        let per_one = || Self::Number(per_one, 1);
        call("/", [call("floor", [call("*", [self, per_one()])]), per_one()])
    }

    fn text(&self) -> String {
        let (name, inputs) = match self {
            Self::Number(above, below) => return format!("({above} / {below})"),
            Self::Name(name) => return name.to_string(),
            Self::Call(name, inputs) => (name, inputs),
        };
        let inputs = Vec::from_iter(inputs.iter().map(Self::text));
        match name.starts_with(char::is_alphabetic) && !["and", "or"].contains(name) {
            true => format!("{name}({})", inputs.join(", ")),
            false => format!("({})", inputs.join(&format!(" {name} "))),
        }
    }

    fn value(&self, values: &Values, named: &Expr) -> Exact {
        let (name, inputs) = match self {
            Self::Number(above, below) => return ratio(*above, *below),
            Self::Name("named") => return named.value(values, named),
            Self::Name(name) => return values[*name].clone(),
            Self::Call(name, inputs) => (*name, inputs),
        };
        let inputs = Vec::from_iter(inputs.iter().map(|input| input.value(values, named)));
        let flag = |holds: bool| whole(holds.into());
        match (name, &inputs[..]) {
            ("+", [a, b]) => a + b,
            ("-", [a, b]) => a - b,
            ("*", [a, b]) => a * b,
            ("/", [a, b]) => a / b,
            ("%", [a, b]) => a - (a / b).floor() * b,
            ("<", [a, b]) => flag(a < b),
            (">=", [a, b]) => flag(a >= b),
            ("==", [a, b]) => flag(a == b),
            ("and", [a, b]) => flag(!a.is_zero() && !b.is_zero()),
            ("or", [a, b]) => flag(!a.is_zero() || !b.is_zero()),
            ("min", [a, b]) => a.min(b).clone(),
            ("max", [a, b]) => a.max(b).clone(),
            ("abs", [a]) => a.abs(),
            ("floor", [a]) => a.floor(),
            ("if", [holds, a, b]) => if holds.is_zero() { b } else { a }.clone(),
            ("one_of", [a, others @ ..]) => flag(others.contains(a)),
            _ => unreachable!("{name}"),
        }
    }
}

/// Makes expressions whose exact values stay within what the product promises to keep exact.
struct Maker(ChaCha8Rng);

impl Maker {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn one<T: Copy>(&mut self, of: &[T]) -> T {
        of[self.below(of.len())]
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(2) == 0).then(|| make(self))
    }

    fn constant(&mut self) -> Expr {
        let all = [(1, 1), (2, 1), (-1, 1), (7, 1), (1, 2), (19, 20), (-1, 3), (1, 200), (25, 1)];
        let (above, below) = self.one(&all);
        Expr::Number(above, below)
    }

    fn number(&mut self, names: &[&'static str], depth: usize) -> Expr {
        if depth == 0 {
            return if self.below(4) == 0 { self.constant() } else { Expr::Name(self.one(names)) };
        }
        let (a, b) = (self.number(names, depth - 1), self.number(names, depth - 1));
        match self.below(7) {
            0..=2 => call(self.one(&["+", "-", "min", "max"]), [a, b]),
            3 => call("*", [a, self.constant()]),
            4 => call(self.one(&["abs", "floor"]), [a]),
            5 => call("%", [a, Expr::Number(self.one(&[2, 3, 7]), 1)]),
            _ => call("if", [self.condition(names), a, b]),
        }
    }

    fn condition(&mut self, names: &[&'static str]) -> Expr {
        let small = |number| Expr::Number(number, 1);
        let (a, b) = (self.number(names, 0), self.number(names, 0));
        match self.below(5) {
            0 if names.contains(&"die") => call("<", [Expr::Name("u"), Expr::Number(3, 5)]),
            1 if names.contains(&"die") => {
                call("one_of", [Expr::Name("die"), small(-1), small(1), small(2), small(4)])
            }
            2 => call(self.one(&["and", "or"]), [call("<", [a, small(2)]), b]),
            _ => call(self.one(&["<", ">=", ">=", "=="]), [a, b]),
        }
    }
}

struct Bet {
    pays: Expr,
    open: Option<Expr>,
    most: Option<Expr>,
    stays: Option<Expr>,
}

struct Step {
    when: Option<Expr>,
    every: i64,
    cash: Expr,
    staked: Option<Expr>,
    set: Vec<(&'static str, Expr)>,
}

struct Game {
    /// The start, the target, the step, the least and the most of a stake, in cents.
    amounts: [i64; 5],
    /// What each unit of `s0` adds to the worth.
    unit_worth: Option<Expr>,
    named: Expr,
    limits: Vec<[Option<Expr>; 2]>,
    bets: Vec<Bet>,
    steps: Vec<Step>,
    figure: Expr,
    /// The strategy's, with the level of its `stake`.
    orders: Vec<(&'static str, Expr)>,
    level: usize,
}

impl Game {
    fn any(seed: u64) -> Self {
        let m = &mut Maker(ChaCha8Rng::seed_from_u64(seed));
        let bets = &BETS[..m.below(4)];
        let of_bets = ["streak", "last_result", "last_stake", "b0_stake", "b0_result"];
        let kept = [
            &["s0", "s1", "k", "day", "days_left", "cash", "worth", "peak"][..],
            if bets.is_empty() { &[] } else { &of_bets },
        ]
        .concat();
        let shown = [&kept[..], &["hint"]].concat();
        let drawn = [&shown[..], &["h0", "die", "die", "named"]].concat();
        let all = [&drawn[..], &["a0", "a1", "a2"], bets].concat();
        let step = m.one(&[1, 25, 100]);
        let bet = |m: &mut Maker| Bet {
            pays: call(
                "if",
                [m.condition(&["die"]), m.number(&all, 1).between(-2, 3), Expr::Number(-1, 1)],
            ),
            open: m.maybe(|m| m.condition(&drawn)),
            most: m.maybe(|m| m.number(&drawn, 1)),
            stays: m.maybe(|m| m.condition(&["die"])),
        };
        let steps = (0..m.below(4)).map(|_| Step {
            when: m.maybe(|m| m.condition(&all)),
            every: m.one(&[1, 1, 3]),
            cash: m.number(&all, 2).between(-15, 15),
            staked: m.maybe(|m| m.number(&all, 1).between(0, 9)),
            set: Vec::from_iter(STATES.iter().filter_map(|&name| {
                m.maybe(|m| (name, m.number(&all, 2).between(-20, 20).in_parts(m.one(&[1, 10]))))
            })),
        });
        let steps = steps.collect();
        let names = ["a0", "a1", "a2"].iter().chain(bets).chain(bets.first().map(|_| &"stake"));
        let order = |m: &mut Maker| call("abs", [m.number(&shown, 2)]).between(0, 40).in_parts(4);
        Self {
            amounts: [
                m.one(&[3000, 20_000]),
                m.one(&[25_000, 1_000_000]),
                step,
                step * m.one(&[1, 4]),
                3000,
            ],
            unit_worth: m.maybe(Maker::constant),
            named: m.number(&["s0", "h0", "die", "cash"], 1),
            limits: Vec::from_iter(
                (0..3).map(|_| [0, 0].map(|_| m.maybe(|m| m.number(&drawn, 1)))),
            ),
            bets: bets.iter().map(|_| bet(m)).collect(),
            steps,
            figure: m.number(&["s0", "h0", "cash", "day"], 1).in_parts(100),
            orders: names
                .filter_map(|&name| if m.below(4) > 0 { Some((name, order(m))) } else { None })
                .collect(),
            level: m.below(bets.len().max(1)),
        }
    }

    fn toml(&self) -> String {
        let entry = |key: &str, expr: Option<&Expr>| {
            expr.map(|expr| format!("{key} = '{}'\n", expr.text())).unwrap_or_default()
        };
        let worth =
            self.unit_worth.as_ref().map(|it| format!("worth = 'cash + s0 * {}'\n", it.text()));
        let mut toml = format!("[game]\nname = 'it'\ndays = {DAYS}\nshown = ['hint']\n");
        toml += &(worth.unwrap_or_default() + "[rules]\nk = 0.35\n");
        let keys = ["start", "target", "stake_step", "min_stake", "max_stake"];
        for (key, cents) in
            keys.iter().zip(self.amounts).take(if self.bets.is_empty() { 2 } else { 5 })
        {
            toml += &format!("{key} = {}\n", super::money(cents.into()));
        }
        toml += "[state]\ns0 = 1\ns1 = 0.5\n[hidden]\nh0 = 'k'\n[luck]\nu = 'uniform()'\n";
        toml += "die = 'integer(-1, 5)'\nhint = 'pick(1, 0, k, 2)'\n[let]\n";
        toml += &entry("named", Some(&self.named));
        for ((name, kind), [least, most]) in ACTIONS.iter().zip(&self.limits) {
            toml += &format!("[actions.{name}]\nkind = '{kind}'\n");
            toml += &(entry("least", least.as_ref()) + &entry("most", most.as_ref()));
        }
        for (name, Bet { pays, open, most, stays }) in BETS.iter().zip(&self.bets) {
            toml += &format!("[bets.{name}]\n{}", entry("pays", Some(pays)));
            toml.extend(
                [("open", open), ("most", most), ("stays", stays)]
                    .map(|(key, it)| entry(key, it.as_ref())),
            );
        }
        for Step { when, every, cash, staked, set } in &self.steps {
            toml += &format!("[[step]]\nevery = {every}\n{}", entry("cash", Some(cash)));
            toml += &(entry("when", when.as_ref()) + &entry("staked", staked.as_ref()));
            toml.extend(set.iter().map(|(name, expr)| entry(&format!("set.{name}"), Some(expr))));
        }
        toml + "[figures]\n" + &entry("figure", Some(&self.figure))
    }

    fn strategy(&self) -> String {
        let orders = self.orders.iter().map(|(name, expr)| format!("{name} = '{}'\n", expr.text()));
        let level = self.bets.first().map(|_| format!("level = '{}'\n", BETS[self.level]));
        format!("game = 'it'\n[[rule]]\n{}", String::from_iter(orders.chain(level)))
    }
}

fn word(name: &str, run: u64, day: i64) -> i64 {
    let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let mut key = [0; 32];
    (key[0], key[8]) = (1, 2);
    key[16..24].copy_from_slice(&hash.to_le_bytes());
    let mut generator = ChaCha8Rng::from_seed(key);
    generator.set_stream(run);
    generator.set_word_pos(day as u128 - 1);
    generator.next_u32().into()
}

fn nearest_cent(dollars: Exact) -> Exact {
    let cents = dollars * whole(100);
    let is_tie = cents.fract().abs() == ratio(1, 2);
    (if is_tie { (cents / whole(2)).round() * whole(2) } else { cents.round() }) / whole(100)
}

fn cent_below(dollars: Exact) -> Exact {
    (dollars * whole(100) + ratio(1, 1_000_000)).floor() / whole(100)
}

/// One run. `values` holds every name, and every cell of the day's row of the trace.
struct Run<'a> {
    game: &'a Game,
    values: Values,
}

impl Run<'_> {
    fn get(&self, name: &str) -> Exact {
        self.values.get(name).cloned().unwrap_or_default()
    }

    fn set(&mut self, name: &str, value: Exact) {
        self.values.insert(name.to_owned(), value);
    }

    fn add(&mut self, name: &str, more: &Exact) {
        self.set(name, self.get(name) + more);
    }

    fn value(&self, expr: &Expr) -> Exact {
        expr.value(&self.values, &self.game.named)
    }

    fn holds(&self, expr: &Option<Expr>, otherwise: bool) -> bool {
        expr.as_ref().map_or(otherwise, |expr| !self.value(expr).is_zero())
    }

    fn riding(&self) -> Exact {
        BETS.iter().map(|bet| self.get(&format!("{bet}_riding"))).sum()
    }

    fn update_worth(&mut self) {
        let held = self.game.unit_worth.as_ref().map(|each| self.value(each) * self.get("s0"));
        self.set(
            "worth",
            nearest_cent(self.get("cash") + held.unwrap_or_default()) + self.riding(),
        );
    }

    fn act(&mut self, orders: &Values) {
        for (&(name, kind), limits) in ACTIONS.iter().zip(&self.game.limits) {
            let order = orders.get(name).cloned().unwrap_or_default();
            let unit = if kind == "money" { ratio(1, 100) } else { whole(1) };
            let wish = if kind == "flag" { whole(1) } else { (&order / &unit).floor() * &unit };
            let [least, most] =
                limits.each_ref().map(|it| it.as_ref().map(|it| self.value(it) / &unit));
            let (mut least, mut most) = (
                least.unwrap_or_default().ceil() * &unit,
                most.unwrap_or(whole(1 << 40)).floor() * &unit,
            );
            if kind == "flag" {
                (least, most) = (least.max(whole(0)), most.min(whole(1)));
            }
            let is_played = !order.is_zero() && least <= most;
            self.set(name, if is_played { wish.clone().clamp(least, most) } else { whole(0) });
            if !order.is_zero() && self.get(name) != wish {
                self.set("corrected", whole(1));
            }
        }
    }

    fn place_bets(&mut self, orders: &Values) {
        let [.., step, least, most] = self.game.amounts.map(|cents| ratio(cents, 100));
        let mut free = self.get("cash");
        for (level, (name, bet)) in BETS.into_iter().zip(&self.game.bets).enumerate() {
            let as_level = orders.get("stake").filter(|_| level == self.game.level);
            let wish: Exact = orders.get(name).into_iter().chain(as_level).sum();
            let riding = self.get(&format!("{name}_riding"));
            let own = bet.most.iter().map(|most| cent_below(self.value(most)));
            let most = own.chain([most.clone(), &free + &riding]).min().unwrap();
            let (mut stake, mut is_changed) = (riding.clone(), !wish.is_zero() && wish != riding);
            if is_changed && self.holds(&bet.open, true) && most >= least {
                let allowed = wish.clone().clamp(least.clone(), most);
                let chips = (&allowed / &step).floor() * &step;
                (is_changed, stake) = (allowed != wish || chips < riding, chips.max(stake));
            }
            if is_changed {
                self.set("corrected", whole(1));
            }
            free -= &stake - riding;
            self.set(name, stake);
        }
    }

    /// Gives the cells that are not what an expression reads by the same name.
    fn settle_bets(&mut self) -> Values {
        let bets = BETS.into_iter().zip(&self.game.bets);
        let outcome =
            |(name, bet): (_, &Bet)| (name, self.holds(&bet.stays, false), self.value(&bet.pays));
        let (mut cells, mut staked, mut total) = (Values::new(), whole(0), whole(0));
        for (name, stays, pays) in Vec::from_iter(bets.map(outcome)) {
            let (stake, field) = (self.get(name), |field| format!("{name}_{field}"));
            let settled = if stays { whole(0) } else { stake.clone() };
            let (gain, riding) = (cent_below(&settled * pays), &stake - &settled);
            self.add("cash", &(&gain + self.get(&field("riding")) - &riding));
            self.set(&field("riding"), riding);
            if !stake.is_zero() {
                self.set(&field("stake"), stake);
            }
            if !settled.is_zero() {
                self.set(&field("result"), gain.clone());
            }
            (staked, total) = (staked + &settled, total + &gain);
            cells.extend([(name.to_owned(), settled), (field("result"), gain)]);
        }
        if !staked.is_zero() {
            let is_broken = (self.get("streak") * &total).is_negative();
            self.set(
                "streak",
                if is_broken { whole(0) } else { self.get("streak") } + total.signum(),
            );
            self.add("all_staked", &staked);
            self.set("last_stake", staked);
            self.set("last_result", total);
        }
        cells
    }

    fn run_steps(&mut self, day: i64) {
        self.set("staked", whole(0));
        for (step, number) in self.game.steps.iter().zip(1..) {
            self.update_worth();
            let column = format!("step_{number}");
            self.set(&column, whole(0));
            if day % step.every == 0 && self.holds(&step.when, true) {
                let cash = nearest_cent(self.value(&step.cash));
                let staked = nearest_cent(step.staked.iter().map(|it| self.value(it)).sum());
                let set = Vec::from_iter(step.set.iter().map(|(name, it)| (name, self.value(it))));
                set.into_iter().for_each(|(name, value)| self.set(name, value));
                ["staked", "all_staked"].iter().for_each(|name| self.add(name, &staked));
                ["cash", &column].iter().for_each(|name| self.add(name, &cash));
            }
        }
        self.update_worth();
    }

    /// Gives the day's row of the trace.
    fn play(&mut self, run: u64, day: i64) -> Values {
        let below = |sum: i64| (word("hint", run, day) >= (sum << 32) / 335) as i64;
        self.set("u", ratio(word("u", run, day), 1 << 32));
        self.set("die", whole(((word("die", run, day) * 7) >> 32) - 1));
        self.set("hint", whole(2 * below(100) + below(135)));
        self.set("day", whole(day));
        self.set("days_left", whole(DAYS + 1 - day));
        self.set("corrected", whole(0));
        let orders = self.game.orders.iter().map(|(name, it)| (name.to_string(), self.value(it)));
        let (orders, riding) = (orders.collect(), self.riding());
        self.act(&orders);
        self.place_bets(&orders);
        let cells = self.settle_bets();
        self.run_steps(day);
        self.set("to_table", self.riding() - riding);
        self.set("peak", self.get("peak").max(self.get("worth")));
        self.add("all_corrected", &self.get("corrected"));
        self.values.clone().into_iter().chain(cells).collect()
    }

    fn end(&self) -> Option<&'static str> {
        let [_, target, _, least, _] = self.game.amounts.map(|cents| ratio(cents, 100));
        let is_ruined = match self.game.bets.is_empty() {
            true => !self.get("worth").is_positive(),
            false => self.get("cash") + self.riding() < least,
        };
        let ends = [
            (is_ruined, "ruin"),
            (self.get("worth") >= target, "target"),
            (self.get("day") == whole(DAYS), "days"),
        ];
        ends.into_iter().find_map(|(holds, end)| holds.then_some(end))
    }
}

#[track_caller]
fn assert_cells<'a>(row: &Row, expected: impl IntoIterator<Item = (&'a str, Exact)>, files: &str) {
    for (name, value) in expected {
        let nearest = value.numer().to_f64().unwrap() / value.denom().to_f64().unwrap();
        assert_eq!(row[name].parse::<f64>().unwrap(), nearest, "{name} in {row:?}\n{files}");
    }
}

#[test]
fn game_files_agree_with_the_model() {
    let mut days_played = 0;
    for (seed, path) in (0..80).zip(PATHS.iter().cycle()) {
        let (game, sandbox) = (Game::any(seed), Sandbox::new());
        let files = game.toml() + &game.strategy();
        sandbox.write("game.toml", game.toml()).write("it.toml", game.strategy());
        let line = format!("run game.toml -s it.toml --runs {RUNS} --seed 1 --out o");
        let output = Output::of(sandbox.command(&line).env("WAGERLAB_VECTOR", path));
        if output.stderr.contains("this processor has no vector path") {
            continue;
        }
        assert_eq!(output.status, Some(0), "{}\n{files}", output.stderr);
        let mut trace = sandbox.rows("o/trace.csv").into_iter();
        for (run, result) in (0..RUNS).zip(sandbox.rows("o/runs.csv")) {
            let mut model = Run { game: &game, values: Values::new() };
            let zeros = "day streak last_stake last_result b0_stake b0_result".split(' ');
            zeros.for_each(|name| model.set(name, whole(0)));
            let firsts =
                [("cash", game.amounts[0]), ("s0", 100), ("s1", 50), ("h0", 35), ("k", 35)];
            firsts
                .into_iter()
                .for_each(|(name, hundredths)| model.set(name, ratio(hundredths, 100)));
            model.update_worth();
            model.set("peak", model.get("worth"));
            assert_cells(&trace.next().unwrap(), [("worth", model.get("worth"))], &files);
            for day in 1.. {
                if let Some(end) = model.end() {
                    assert_eq!(result["end"], end, "{files}");
                    break;
                }
                let (cells, row) = (model.play(run, day), trace.next().unwrap());
                let own = row
                    .keys()
                    .filter(|name| !["run", "strategy", "end", "outcome"].contains(&name.as_str()));
                assert_cells(&row, own.map(|name| (name.as_str(), cells[name].clone())), &files);
                days_played += 1;
            }
            let totals = [
                ("days", "day"),
                ("final", "worth"),
                ("peak", "peak"),
                ("staked", "all_staked"),
                ("corrected", "all_corrected"),
            ];
            let totals = totals.map(|(column, name)| (column, model.get(name)));
            assert_cells(
                &result,
                totals.into_iter().chain([("figure", model.value(&game.figure))]),
                &files,
            );
        }
        assert!(trace.next().is_none());
    }
    assert!(days_played > 2000, "{days_played}");
}

#[test]
fn check_passes_random_games_and_finds_a_cell_that_was_changed() {
    for seed in 0..60 {
        let (game, sandbox) = (Game::any(seed), Sandbox::new());
        let files = game.toml() + &game.strategy();
        sandbox.write("game.toml", game.toml()).write("it.toml", game.strategy());
        sandbox.ok(&format!("run game.toml -s it.toml --runs {RUNS} --seed 1 --out o"));
        let (status, verdict) = check(&sandbox, "game.toml o/trace.csv");
        assert_eq!(status, 0, "{verdict}\n{files}");

        let trace = sandbox.read("o/trace.csv");
        let rows = Vec::from_iter(trace.lines().map(|line| Vec::from_iter(line.split(','))));
        // An order or a draw that is changed may be just as possible. All else follows from them.
        let follows = |name: &str| {
            ["cash", "worth", "to_table", "staked"].contains(&name)
                || STATES.contains(&name)
                || name.ends_with("_result")
                || name.starts_with("step_")
        };
        let columns = Vec::from_iter((0..rows[0].len()).filter(|&column| follows(rows[0][column])));
        let maker = &mut Maker(ChaCha8Rng::seed_from_u64(seed));
        for _ in 0..3 {
            let (row, column) = (1 + maker.below(rows.len() - 1), maker.one(&columns));
            let right: f64 = rows[row][column].parse().unwrap();
            let wrong = format!("{:.2}", right + maker.one(&[-7.0, -0.01, 0.01, 1.0]));
            let mut changed = rows.clone();
            changed[row][column] = &wrong;
            sandbox
                .write("l.csv", String::from_iter(changed.iter().map(|row| row.join(",") + "\n")));
            let (status, verdict) = check(&sandbox, "game.toml l.csv");
            assert_eq!(
                (
                    status,
                    verdict["line"].as_u64(),
                    verdict["column"].as_str(),
                    verdict["expected"].as_f64()
                ),
                (1, Some(row as u64 + 1), Some(rows[0][column]), Some(right)),
                "{verdict}\n{files}"
            );
        }
    }
}
