//! Random portfolios against the slow model. Their orders come from columns of their price files.

use std::fmt::Write;

use num_rational::BigRational as Exact;
use num_traits::{Signed, ToPrimitive};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::model::{Account, Bar, Terms, exact};
use super::{cents, date, number};
use crate::sandbox::Sandbox;

const BARS: usize = 30;
/// Between two bars.
const DAYS: usize = 7;
const RULE: &str = "game = 'portfolio'
[[rule]]
each = { weight = 'w', buy = 'b', sell = 's', invest = 'i', stop_loss = 'sl', take_profit = 'tp' }";

struct Case {
    terms: Terms,
    /// By bar, then by asset.
    bars: Vec<Vec<Bar>>,
    flows: Vec<i64>,
}

fn float(number: &Exact) -> f64 {
    number.to_f64().unwrap()
}

fn one_of<T: Clone>(random: &mut ChaCha8Rng, options: &[T]) -> T {
    options[random.random_range(0..options.len())].clone()
}

/// A bar that follows the price `last`, in thousandths.
fn bar(random: &mut ChaCha8Rng, last: &mut i64) -> Bar {
    let mut near = |price: i64, percent: i64| {
        (price * (100 + random.random_range(-percent..=percent)) / 100).max(5)
    };
    let (open, close) = (near(*last, 4), near(*last, 12));
    let (high, low) = (near(close, 8).max(open).max(close), near(close, 8).min(open).min(close));
    let levels = [near(close, 20), near(close, 20)];
    *last = close;
    let [open, high, low, close] = [open, high, low, close].map(|price| exact(price, 1000));
    let mut bar = Bar { open, high, low, close, ..Bar::default() };
    bar.dividend = exact(one_of(random, &[0, 0, 0, 0, *last / 50]), 1000);
    let units = exact(random.random_range(0..400_000_000 / *last), 100);
    match random.random_range(0..9) {
        0 | 1 => bar.weight = Some(exact(one_of(random, &[0, 10, 10, 6, 4, 25, -5, -10]), 10)),
        2 => bar.buy = units,
        3 => bar.sell = units,
        4 => bar.invest = random.random_range(0..300_000),
        _ => {}
    }
    bar.levels = levels.map(|level| {
        one_of(random, &[Some(level), Some(0), None, None, None, None]).map(|it| exact(it, 1000))
    });
    bar
}

impl Case {
    fn new(seed: u64) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let lots = [exact(1, 1), exact(1, 1), exact(1, 10_000), exact(1, 4), exact(10, 1)];
        let leverage = exact(one_of(random, &[2, 2, 2, 1, 5, 16]), 2);
        let terms = Terms {
            start: one_of(random, &[1_000_000, 1_000_000, 54_321, 0]),
            next_open: random.random(),
            fee: one_of(random, &[0, 0, 495]),
            fee_rate: exact(one_of(random, &[0, 0, 25]), 10_000),
            slippage: exact(one_of(random, &[0, 0, 1]), 1000),
            short: random.random(),
            maintenance: (&leverage * exact(2, 1)).recip().min(exact(1, 4)),
            leverage,
            rates: one_of(random, &[[0.0, 0.0], [0.02, 0.07]]),
            lots: (0..random.random_range(1..4)).map(|_| one_of(random, &lots)).collect(),
        };
        let mut prices =
            Vec::from_iter(terms.lots.iter().map(|_| random.random_range(500..200_000)));
        let bars =
            (0..BARS).map(|_| prices.iter_mut().map(|last| bar(random, last)).collect()).collect();
        let flows = [[0; 3], [0, 0, 50_000], [0, 70_001, -60_000], [0, 0, -150_000]];
        let flows =
            one_of(random, &flows).map(|flow| if terms.start == 0 { flow + 30_000 } else { flow });
        Self { terms, bars, flows: (0..BARS).map(|_| one_of(random, &flows)).collect() }
    }

    fn play(&self) -> Sandbox {
        let Terms {
            start, next_open, fee, fee_rate, slippage, short, leverage, rates, lots, ..
        } = &self.terms;
        let (sandbox, fill) = (Sandbox::new(), if *next_open { "next_open" } else { "close" });
        let flow = if self.flows.iter().any(|&flow| flow != 0) { "a0.f" } else { "0" };
        let mut scenario = format!(
            "game = 'portfolio'\nstrategies = ['rule.toml']\nshuffles = 0\n[rules]\nstart = '{start}/100'\n\
             fill = '{fill}'\nfee = '{fee}/100'\nfee_rate = '{fee_rate}'\nslippage = '{slippage}'\nshort = {short}\n\
             leverage = '{leverage}'\ncash_rate = {}\nborrow_rate = {}\nflow = '{flow}'\nsplits = 'none'\n",
            rates[0], rates[1]
        );
        for (asset, lot) in lots.iter().enumerate() {
            writeln!(
                scenario,
                "[[rules.assets]]\nfile = 'a{asset}.csv'\nlot = '{lot}'\ndividends = 'd'"
            )
            .unwrap();
            let mut file = String::from("Date,Open,High,Low,Close,d,w,b,s,i,sl,tp,f\n");
            for (row, (bars, &flow)) in self.bars.iter().zip(&self.flows).enumerate() {
                let Bar { open, high, low, close, dividend, weight, buy, sell, invest, levels } =
                    &bars[asset];
                let [invest, flow] = [*invest, flow].map(|cents| exact(cents, 100));
                let prices = [open, high, low, close, dividend].map(Some).into_iter();
                let orders = [weight.as_ref(), Some(buy), Some(sell), Some(&invest)];
                let cells = prices
                    .chain(orders)
                    .chain(levels.iter().map(Option::as_ref))
                    .chain([Some(&flow)]);
                let cells =
                    cells.map(|cell| cell.map_or(String::new(), |it| format!("{:.4}", float(it))));
                writeln!(file, "{},{}", date(DAYS * row), Vec::from_iter(cells).join(",")).unwrap();
            }
            sandbox.write(&format!("a{asset}.csv"), file);
        }
        sandbox.write("rule.toml", RULE).write("case.toml", scenario).ok("run case.toml --out out");
        sandbox
    }
}

#[test]
fn random_portfolios_agree_with_the_slow_model_and_balance() {
    let (mut reasons, mut ruins) = (std::collections::BTreeSet::new(), 0);
    let cases = std::env::var("PORTFOLIO_CASES").map_or(80, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let case = Case::new(seed);
        let (sandbox, mut account) = (case.play(), Account::new(&case.terms));
        let (trace, context) =
            (sandbox.rows("out/trace.csv"), format!("case {seed}, {:?}", case.terms));
        let mut net_flow = 0;
        for (day, rows) in (1..).zip(trace.windows(2)) {
            assert!(!account.is_ruined, "{context}");
            let bars = [&case.bars[day - 1][..], &case.bars[day]];
            let flow = account.day(day, bars, DAYS as f64 / 365.25, case.flows[day]);
            let closes = Vec::from_iter(bars[1].iter().map(|bar| bar.close.clone()));
            let cell = |name: &str| cents(&rows[1][name]);
            let expected =
                [&account.cash, &account.worth(&closes), &flow].map(|it| it.to_i64().unwrap());
            assert_eq!(["cash", "worth", "flow"].map(cell), expected, "day {day} of {context}");

            let change = cell("sales") - cell("purchases") - cell("fees")
                + cell("interest")
                + cell("flow")
                + cell("dividends");
            assert_eq!(cents(&rows[0]["cash"]) + change, cell("cash"), "{context}");
            let values =
                rows[1].keys().filter(|name| name.ends_with("value")).map(|name| cell(name));
            assert_eq!(cell("cash") + values.sum::<i64>(), cell("worth"), "{context}");
            assert!(cell("cash") >= 0 || case.terms.short || case.terms.leverage > exact(1, 1));
            net_flow += cell("flow");
        }
        let run = &sandbox.rows("out/runs.csv")[0];
        assert_eq!(run["end"] == "ruin", account.is_ruined, "{context}");
        let has_gained = cents(&run["final"]) > case.terms.start + net_flow;
        assert_eq!(run["outcome"] == "won", has_gained && !account.is_ruined, "{context}");
        let trips = &account.round_trips;
        assert_eq!(run["trades"], trips.len().to_string(), "{context}");
        let [won, lost] =
            [1.0, -1.0].map(|sign| trips.iter().map(|it| (sign * float(it)).max(0.0)).sum::<f64>());
        if lost > 0.0 {
            let wins = trips.iter().filter(|gain| gain.is_positive()).count();
            assert!((number(&run["profit_factor"]) - won / lost).abs() < 1e-6, "{context}");
            assert!(
                (number(&run["trade_win_rate"]) - wins as f64 / trips.len() as f64).abs() < 1e-6
            );
        }

        let listed = sandbox.rows("out/trades.csv");
        let listed = listed.iter().map(|it| {
            (
                it["date"].clone(),
                it["asset"].clone(),
                number(&it["units"]),
                cents(&it["fee"]),
                &*it["reason"],
            )
        });
        let made = account.fills.iter().map(|it| {
            (
                date(DAYS * it.bar),
                format!("a{}", it.asset),
                float(&it.units),
                float(&it.fee) as i64,
                it.reason,
            )
        });
        assert_eq!(Vec::from_iter(listed), Vec::from_iter(made), "{context}");
        reasons.extend(account.fills.iter().map(|fill| fill.reason));
        ruins += u32::from(account.is_ruined);
    }
    assert!(reasons.len() == 5 && ruins > 0, "the cases are too tame");
}

#[test]
fn no_later_bar_changes_an_earlier_order() {
    const RULE: &str = "game = 'portfolio'
        [[rule]]
        each.weight = '(rsi(close, 3) - 40) / 100 + atr(3) / high + (sma(open, 4) - low + last_change) / first(close)'
        each.stop_loss = 'if(crosses_above(close, ema(close, 3)), lowest(low, 2), unchanged)'";
    for seed in 0..6 {
        let (mut case, last_same) = (Case::new(seed), 10 + 2 * seed as usize);
        (case.terms.next_open, case.terms.start, case.flows) = (false, 1_000_000, vec![0; BARS]);
        case.terms.short = true;
        let fills = |case: &Case| {
            let sandbox = case.play();
            sandbox.write("rule.toml", RULE).ok("run case.toml --out other");
            let rows = sandbox.rows("other/trades.csv").into_iter();
            rows.partition::<Vec<_>, _>(|row| row["date"] <= date(DAYS * last_same))
        };
        let (early, late) = fills(&case);
        let random = &mut ChaCha8Rng::seed_from_u64(99);
        case.bars[last_same + 1..]
            .iter_mut()
            .flatten()
            .for_each(|it| *it = bar(random, &mut 20_000));
        let (changed_early, changed_late) = fills(&case);
        assert!(!early.is_empty() && late != changed_late);
        assert_eq!(early, changed_early);
    }
}
