//! Random rule files, and what they mean when read one value at a time.

use std::collections::HashMap;
use std::fmt;

use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::games::Game;

const BINARY: &[&str] =
    &["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "and", "or", "min", "max"];
const UNARY: &[&str] = &["-", "not ", "abs", "floor", "ceil", "round", "sqrt"];
const MEMORY: [&str; 2] = ["m0", "m1"];

#[derive(Clone, Debug)]
enum Expr {
    Number(f64),
    Name(&'static str),
    Random,
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Window(&'static str, Box<Expr>, usize),
}

impl Expr {
    fn any<G: Game>() -> BoxedStrategy<Self> {
        let money = || select(G::MONEY_FIELDS).prop_map(Self::Name);
        let leaf = prop_oneof![
            3 => select(&[0.0, 1.0, 2.0, 0.5, 0.1, 7.0, 12.345, 100.0][..]).prop_map(Self::Number),
            3 => money(),
            2 => select([G::OTHER_FIELDS, &MEMORY].concat()).prop_map(Self::Name),
            1 => Just(Self::Random),
            1 => (money(), 1..6usize).prop_map(|(money, days)| Self::Window("sma", money.into(), days)),
        ];
        let grow = |inner: BoxedStrategy<Self>| {
            prop_oneof![
                6 => (select(BINARY), [inner.clone(), inner.clone()]).prop_map(|(name, sides)| Self::Binary(name, sides.into())),
                2 => (select(UNARY), inner.clone()).prop_map(|(name, inner)| Self::Unary(name, inner.into())),
                1 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|parts| Self::If(parts.into())),
                1 => (select(&["lag", "ema", "highest", "lowest"][..]), inner, 1..20usize).prop_map(|(name, inner, days)| Self::Window(name, inner.into(), days)),
            ]
        };
        leaf.prop_recursive(3, 12, 2, grow).boxed()
    }

    /// Never negative, infinite or NaN.
    fn any_amount<G: Game>() -> impl Strategy<Value = Self> {
        Self::any::<G>().prop_map(|expr| {
            let size = Self::Unary("abs", expr.into());
            let is_fine = Self::Binary("<", [size.clone(), Self::Number(1e14)].into());
            let bounded = Self::Binary("min", [size, Self::Number(1e14)].into());
            // Two calls of `random()` differ, so the test must not be of a copy that has one.
            if format!("{is_fine}").contains("random") {
                Self::Binary("*", [Self::Random, Self::Name("cash")].into())
            } else {
                Self::If([is_fine, bounded, Self::Number(3.0)].into())
            }
        })
    }
}

/// Whatever would be exact is multiplied by a 1 that is not, so that the file means what plain
/// floating point makes of it. Exact arithmetic has a model of its own.
impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "(sqrt(1) * ")?;
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => write!(f, "{name}"),
            Self::Random => write!(f, "random()"),
            Self::Unary(name, inner) => write!(f, "({name}({inner}))"),
            Self::Binary(name @ ("min" | "max"), sides) => {
                write!(f, "{name}({}, {})", sides[0], sides[1])
            }
            Self::Binary(name, sides) => write!(f, "({} {name} {})", sides[0], sides[1]),
            Self::If(parts) => write!(f, "if({}, {}, {})", parts[0], parts[1], parts[2]),
            Self::Window(name, inner, days) => match **inner {
                Self::Name(money) if *name == "sma" => write!(f, "sma({money}, {days})"),
                _ => write!(f, "{name}({inner}, {days})"),
            },
        }?;
        write!(f, ")")
    }
}

#[derive(Clone, Debug)]
struct Rule {
    level: Option<usize>,
    entries: Vec<(&'static str, Expr)>,
}

#[derive(Clone, Debug)]
pub struct RuleFile {
    actions: &'static [&'static str],
    rules: Vec<Rule>,
}

impl RuleFile {
    pub fn any<G: Game>() -> impl Strategy<Value = Self> {
        let maybe = |chance, key: &'static str, expr: BoxedStrategy<Expr>| {
            option::weighted(chance, expr.prop_map(move |expr| (key, expr)))
        };
        let mut entries = vec![maybe(0.7, "when", Expr::any::<G>())];
        entries.extend(
            G::ACTIONS.iter().map(|action| maybe(0.8, action, Expr::any_amount::<G>().boxed())),
        );
        entries.extend([
            maybe(0.4, "set.m0", Expr::any::<G>()),
            maybe(0.4, "set.m1", Expr::any::<G>()),
        ]);
        let rarely = Expr::Binary("<", [Expr::Random, Expr::Number(0.03)].into());
        entries.push(maybe(0.2, "quit", Just(rarely).boxed()));
        let rule = (entries, option::of(0..G::LEVELS.max(1))).prop_map(|(entries, level)| Rule {
            level: level.filter(|_| G::LEVELS > 0),
            entries: entries.into_iter().flatten().collect(),
        });
        prop::collection::vec(rule, 1..4).prop_map(|rules| Self { actions: G::ACTIONS, rules })
    }

    /// One whose every order depends on windows, memory and `random()`, and whose runs end at
    /// different times.
    pub fn with_much_to_remember<G: Game>() -> Self {
        let binary = |name, a, b| Expr::Binary(name, [a, b].into());
        let past = |name, days| Expr::Window(name, Expr::Name("cash").into(), days);
        let rarely = binary("<", Expr::Random, Expr::Number(0.02));
        let has_risen = binary(">", past("sma", 3), past("lag", 18));
        let count = binary("%", binary("+", Expr::Name("m0"), Expr::Random), Expr::Number(7.0));
        let amount = binary("+", Expr::Name("m0"), binary("+", has_risen, Expr::Random));
        let entries = vec![(G::ACTIONS[0], amount), ("set.m0", count), ("quit", rarely)];
        Self { actions: G::ACTIONS, rules: vec![Rule { level: None, entries }] }
    }

    pub fn toml(&self, game: &str) -> String {
        let mut toml = format!("game = '{game}'\n[memory]\nm0 = 0\nm1 = 1\n");
        for rule in &self.rules {
            toml += "[[rule]]\n";
            toml.extend(rule.level.map(|level| format!("level = 'l{level}'\n")));
            toml.extend(rule.entries.iter().map(|(key, expr)| format!("{key} = '{expr}'\n")));
        }
        toml
    }
}

pub struct Orders {
    pub amounts: Vec<f64>,
    pub level: usize,
}

/// A rule file in one run.
pub struct Thinker<'a> {
    file: &'a RuleFile,
    memory: [f64; 2],
    /// Every value that each window has seen.
    pasts: HashMap<*const Expr, Vec<f64>>,
    /// Each call of `random()` is made every day, in the order written.
    draws: u64,
}

fn holds(value: f64) -> bool {
    value != 0.0 && !value.is_nan()
}

impl<'a> Thinker<'a> {
    pub fn new(file: &'a RuleFile) -> Self {
        Self { file, memory: [0.0, 1.0], pasts: HashMap::new(), draws: 0 }
    }

    /// `None` to quit.
    pub fn decide(
        &mut self,
        field: &dyn Fn(&str) -> f64,
        word: &dyn Fn(u64) -> u32,
    ) -> Option<Orders> {
        let file = self.file;
        let mut work_out = |rule: &Rule| -> HashMap<&str, f64> {
            rule.entries.iter().map(|(key, expr)| (*key, self.value(expr, field, word))).collect()
        };
        let all: Vec<_> = file.rules.iter().map(|rule| (rule.level, work_out(rule))).collect();
        let (level, values) = all
            .into_iter()
            .find(|(_, values)| values.get("when").is_none_or(|&when| holds(when)))
            .unwrap_or_default();
        let or = |key, default| values.get(key).copied().unwrap_or(default);
        self.memory = [or("set.m0", self.memory[0]), or("set.m1", self.memory[1])];
        let amounts = file.actions.iter().map(|action| or(action, 0.0)).collect();
        (!holds(or("quit", 0.0))).then_some(Orders { amounts, level: level.unwrap_or(0) })
    }

    fn value(
        &mut self,
        expr: &Expr,
        field: &dyn Fn(&str) -> f64,
        word: &dyn Fn(u64) -> u32,
    ) -> f64 {
        let mut value = |expr| self.value(expr, field, word);
        match expr {
            Expr::Number(number) => *number,
            Expr::Name(name) => MEMORY
                .iter()
                .position(|memory| memory == name)
                .map_or_else(|| field(name), |slot| self.memory[slot]),
            Expr::Random => {
                self.draws += 1;
                f64::from(word(self.draws - 1)) / 4_294_967_296.0
            }
            Expr::Unary(name, inner) => unary(name, value(inner)),
            Expr::Binary(name, sides) => binary(name, value(&sides[0]), value(&sides[1])),
            Expr::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(value);
                if holds(condition) { then } else { otherwise }
            }
            Expr::Window(name, inner, days) => {
                let today = value(inner);
                let past = self.pasts.entry(expr).or_default();
                past.push(today);
                window(name, past, *days)
            }
        }
    }
}

fn unary(name: &str, x: f64) -> f64 {
    match name {
        "-" => -x,
        "not " => (!holds(x)).into(),
        "abs" => x.abs(),
        "floor" => x.floor(),
        "ceil" => x.ceil(),
        "round" => x.round(),
        _ => x.sqrt(),
    }
}

fn binary(name: &str, a: f64, b: f64) -> f64 {
    let unordered = a.is_nan() || b.is_nan();
    match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a - b * (a / b).floor(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        "==" => (a == b).into(),
        "!=" => (a != b && !unordered).into(),
        "and" => (holds(a) && holds(b)).into(),
        "or" => (holds(a) || holds(b)).into(),
        _ if unordered => f64::NAN,
        "min" => a.min(b),
        _ => a.max(b),
    }
}

fn window(name: &str, past: &[f64], days: usize) -> f64 {
    let recent = past.iter().copied().skip(past.len().saturating_sub(days));
    match name {
        "ema" => past.iter().fold(f64::NAN, |mean, &x| {
            if mean.is_nan() { x } else { mean + 2.0 / (days as f64 + 1.0) * (x - mean) }
        }),
        "lag" => past.iter().rev().nth(days).copied().unwrap_or(f64::NAN),
        _ if past.len() < days => f64::NAN,
        "sma" => {
            recent.map(|dollars| (dollars * 100.0).round() as i64).sum::<i64>() as f64
                / (100 * days) as f64
        }
        "highest" => recent.reduce(|a, b| binary("max", a, b)).unwrap(),
        _ => recent.reduce(|a, b| binary("min", a, b)).unwrap(),
    }
}
