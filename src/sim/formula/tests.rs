//! Expressions over money against the same in exact fractions.

use proptest::prelude::*;

use super::{Lowering, Names, Number};
use crate::base::error::{Place, Result};
use crate::base::lanes::VectorPath;
use crate::base::money::{Fraction, parse_number, to_f64, whole};
use crate::formats::document::Node;
use crate::formats::expr;
use crate::sim::kernel::{Builder, Evaluator, Id, Kernel, Machine, Range};

/// Cents that often meet in a tie.
const CENTS: [i64; 3] = [11_000, 110, 100_030];
const NAMES: [&str; 3] = ["a", "b", "c"];

struct Amounts<'a>(&'a Builder, [Id; 3]);

impl Names for Amounts<'_> {
    fn number(&self, name: &str) -> Result<Option<Number>> {
        let found = NAMES.iter().position(|known| *known == name);
        Ok(found.map(|index| Number::in_units(self.0, self.1[index], 100)))
    }

    fn known(&self) -> Vec<String> {
        Vec::new()
    }
}

/// The value of `text`, with amounts that are not known until it is played.
fn played(text: &str) -> f64 {
    let g = Builder::new(1, 0);
    let amounts = Amounts(&g, CENTS.map(|cents| g.state(cents as f64, Range::ANY).value));
    let parsed = expr::parse(&Node::typed("x", text, &Place::Nowhere)).unwrap();
    let value = Lowering::new(&g).expr(&parsed, &amounts).unwrap().nearest;
    let kernel = Kernel::compile(&g.graph(), &[value], VectorPath::fastest(), Evaluator::Native);
    let mut machine = Machine::new(kernel.unwrap().into(), 0);
    machine.reset(&[0]);
    machine.refresh(0, &[0]);
    machine.output(0, 0)[0]
}

/// An amount of money, as it is written and as it is.
fn money() -> impl Strategy<Value = (String, Fraction)> {
    let decimal = || {
        prop::sample::select(&["0.3", "1.1", "0.57", "3", "1000", "0.07"][..])
            .prop_map(|text| (text.to_owned(), parse_number(text).unwrap()))
    };
    let named =
        (0..3usize).prop_map(|place| (NAMES[place].to_owned(), whole(CENTS[place]) / whole(100)));
    prop_oneof![2 => named, 1 => decimal()].prop_recursive(2, 6, 2, move |inner| {
        (inner.clone(), inner, decimal(), 0..6).prop_map(
            |((x, a), (y, b), (z, c), kind)| match kind {
                0 => (format!("({x} + {y})"), a + b),
                1 => (format!("({x} - {y})"), a - b),
                2 => (format!("({z} * {x})"), a * c),
                3 => (format!("min({x}, {y})"), a.min(b)),
                4 => (format!("({x} / {z})"), a / c),
                _ => (format!("({x} % {z})"), &a - (&a / &c).floor() * c),
            },
        )
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn sums_quotients_and_comparisons_of_money_are_exact((x, a) in money(), (y, b) in money()) {
        prop_assert_eq!(played(&x), to_f64(&a));
        prop_assert_eq!(played(&format!("{x} >= {y}")), f64::from(a >= b));
        prop_assert_eq!(played(&format!("{x} + {y} - {y} == {x}")), 1.0);
        if b != whole(0) {
            prop_assert_eq!(played(&format!("floor({x} / {y})")), to_f64(&(&a / &b).floor()));
            prop_assert_eq!(played(&format!("ceil({x} / {y} - 1)")), to_f64(&(a / b - whole(1)).ceil()));
        }
    }
}

#[test]
fn what_floating_point_gets_wrong_comes_out_right() {
    let table = [
        ("floor(a / b)", 100.0),
        ("floor(min(a / b, 1000))", 100.0),
        ("c - 1000 >= 0.3", 1.0),
        ("0.1 + 0.2 == 0.3", 1.0),
        ("a % b", 0.0),
        ("floor(0.57 * 100)", 57.0),
        ("one_of(floor(a / b) - 97, 1, 3, 70)", 1.0),
        ("one_of(b, 1, 2, 3)", 0.0),
        ("a / (1 / (a - a)) + 1", 1.0),
    ];
    for (text, value) in table {
        assert_eq!(played(text), value, "{text}");
    }
}
