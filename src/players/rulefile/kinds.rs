//! What a file's `[kinds]` table lets its parameters be.

use num_traits::Signed;

use crate::base::error::{Error, Place, Result};
use crate::base::limits;
use crate::base::money::{self, Fraction, whole};
use crate::formats::document::Node;
use crate::sim::strategy::Params;

const KINDS: [&str; 5] = ["money", "share", "count", "factor", WEIGHT];
/// Parameters of this kind are shares of the worth, which together must fit in the leverage.
const WEIGHT: &str = "weight";

/// Refuses a parameter that is not of its kind, such as a stake of `5%` or a drop of `20`.
pub fn check(kinds: &[Node], params: &Params) -> Result<()> {
    for kind in kinds.iter().filter(|kind| !is_weight(kind)) {
        let param = params.number(&kind.key).map_err(|error| error.at(&kind.key_place))?;
        let number = match kind.text()? {
            "money" => param.dollars()?,
            "share" => param.share()?,
            "count" => whole(param.count(1, limits::RUNS)?),
            "factor" => param.number()?,
            other => return Err(Error::unknown("kind", other, KINDS).at(&kind.place)),
        };
        if number.is_negative() {
            return Err(param.error("cannot be negative").help("give 0 or more"));
        }
    }
    Ok(())
}

fn is_weight(kind: &Node) -> bool {
    kind.text().is_ok_and(|kind| kind == WEIGHT)
}

/// Refuses weights that add up to more than `leverage`. An earlier release's folder gets a warning.
pub fn check_weights(kinds: &[Node], params: &Params, leverage: f64) -> Result<Option<String>> {
    let mut weights: Vec<&Node> = Vec::new();
    for kind in kinds.iter().filter(|kind| is_weight(kind)) {
        match kind.key == Params::EACH && !params.of_assets.is_empty() {
            true => weights.extend(&params.of_assets),
            false => {
                weights.push(params.number(&kind.key).map_err(|error| error.at(&kind.key_place))?)
            }
        }
    }
    let sizes = weights.iter().map(|weight| Ok(weight.number()?.abs()));
    let sizes = sizes.collect::<Result<Vec<Fraction>>>()?;
    let total: Fraction = sizes.iter().sum();
    let largest = weights.iter().zip(&sizes).rev().max_by_key(|(_, size)| *size);
    // A weight that nobody gave is only the strategy's default, and is cut as any order is.
    let is_given = |(weight, _): &(&&Node, _)| !matches!(weight.place, Place::Nowhere);
    let is_over = money::to_f64(&total) > leverage * (1.0 + 1e-9);
    let Some((weight, size)) = largest.filter(is_given).filter(|_| is_over) else {
        return Ok(None);
    };
    let (total, typed) = (money::fraction_text(&total), money::fraction_text(size));
    let cause = format!("the weights add up to {total}, and `leverage` allows {leverage}");
    let remedy = match *size > whole(2) && *size <= whole(100) {
        true => {
            let share = money::fraction_text(&(size / whole(100)));
            format!("for {typed} percent, write {}={share} or {0}={typed}%", weight.key)
        }
        false => "give shares of the worth, such as 0.6 or 60%, or raise rules.leverage".into(),
    };
    weight.folder.refuse(Error::input(cause).at(&weight.place).help(remedy)).map(Some)
}
