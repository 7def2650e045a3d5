use proptest::prelude::*;

use super::*;
use crate::formats::document::Node;

fn formula(text: &str) -> Result<Formula> {
    let names = [
        ("cash".to_owned(), Meaning::Slot(0)),
        ("gold".to_owned(), Meaning::Slot(1)),
        ("start".to_owned(), Meaning::Constant(Amount::new(7))),
    ];
    Formula::new(&crate::formats::expr::parse(&Node::of_text("cash", text))?, &names)
}

fn value(text: &str) -> Result<String> {
    Ok(formula(text)?.floor(&[Amount::new(180), Amount::ZERO])?.to_string())
}

#[test]
fn values_are_exact_and_rounded_down() {
    let table = [
        ("cash * 0.35", "63"),
        ("0.1 + 0.2 == 0.3", "1"),
        ("-cash / start", "-26"),
        ("ceil(-cash / start)", "-25"),
        ("-7 % 3", "2"),
        ("7 % -3", "-2"),
        ("round(2.5) * 10 + round(-2.5)", "27"),
        ("min(3, cash, 2) + max(1, abs(-4))", "6"),
        ("pow(10, 30) + 1", "1000000000000000000000000000001"),
        ("pow(2, -2) * 8", "2"),
        ("sqrt(1 / 9) * 3", "1"),
        ("sqrt(2) * 1e10", "14142135623"),
        ("only_digits(2357, 2, 3, 5, 7) + 2 * only_digits(2057, 2, 3, 5, 7)", "1"),
        ("only_digits(1e30, 0, 1)", "1"),
        ("gold > 0 and cash / gold > 1", "0"),
        ("if(gold == 0, 5, cash / gold)", "5"),
    ];
    for (text, expected) in table {
        assert_eq!(value(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn mistakes_name_their_cause() {
    let table = [
        ("csah", "did you mean `cash`"),
        ("flor(1)", "did you mean `floor`"),
        ("min(1)", "write min(a, b)"),
        ("random()", "chance ="),
        ("cash / gold", "division by zero"),
        ("cash % gold", "division by zero"),
        ("pow(gold, -1)", "division by zero"),
        ("pow(2, 1e9)", "4,000 digits"),
        ("pow(1.01, 1e30)", "4,000 digits"),
        ("1e1000 * 1e1000 * 1e1000 * 1e1000 * 1e1000", "4,000 digits"),
        ("pow(2, 0.5)", "whole power"),
        ("sqrt(-1)", "no square root"),
        ("only_digits(5, 12)", "digits from 0 to 9"),
    ];
    for (text, cause) in table {
        assert!(value(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

fn expression() -> impl Strategy<Value = String> {
    let leaves = ["cash", "gold", "0", "1", "2", "7", "0.35", "-3", "4e18"];
    let leaf = prop::sample::select(leaves.to_vec()).prop_map(str::to_owned);
    let shapes = "A + B;A - B;A * B;A / B;A % B;A < B;A <= B;A > B;A >= B;A == B;A != B;A and B;\
        A or B;not A;-A;if(A, B, C);min(A, B, C);max(A, B);abs(A);floor(A / B);ceil(A / B);\
        round(A / 2);sqrt(A);pow(A, B);only_digits(A, 1, B)";
    leaf.prop_recursive(3, 20, 3, move |inner| {
        let shape = prop::sample::select(shapes.split(';').collect::<Vec<_>>());
        (shape, [inner.clone(), inner.clone(), inner]).prop_map(|(shape, [a, b, c])| {
            format!("({})", shape.replace('A', &a).replace('B', &b).replace('C', &c))
        })
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(4000))]
    #[test]
    fn machine_integers_agree_with_big_fractions(
        text in expression(),
        cash in prop_oneof![-20..20i64, any::<i64>(), Just(i64::MIN)],
        gold in -3..30i64,
    ) {
        let (formula, slots) = (formula(&text).unwrap(), [cash, gold].map(Amount::new));
        if let Some(small) = formula.quick(&slots) {
            prop_assert_eq!(small.to_fraction(), formula.big(&slots).unwrap());
        }
    }

    #[test]
    fn bounds_hold_every_value(text in expression(), low in [-6..6i64, -2..3], width in 0..5i64) {
        let formula = formula(&text).unwrap();
        let high = [low[0] + width, low[1] + width / 3];
        let (from, to) = (low.map(Amount::new), high.map(Amount::new));
        for cash in low[0]..=high[0] {
            for gold in low[1]..=high[1] {
                let slots = [cash, gold].map(Amount::new);
                if let Some([least, most]) = formula.floor_between(&from, &to) {
                    prop_assert!((least..=most).contains(&formula.floor(&slots).unwrap()));
                }
                if let Some(holds) = formula.holds_between(&from, &to) {
                    prop_assert_eq!(holds, formula.holds(&slots).unwrap());
                }
            }
        }
    }
}
