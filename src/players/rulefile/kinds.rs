//! What a file's `[kinds]` table lets its parameters be.

use num_traits::Signed;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::formats::document::Node;
use crate::sim::strategy::Params;

const KINDS: [&str; 4] = ["money", "share", "count", "factor"];

/// Refuses a parameter that is not of its kind, such as a stake of `5%` or a drop of `20`.
pub fn check(kinds: &[Node], params: &Params) -> Result<()> {
    for kind in kinds {
        let param = params.number(&kind.key).map_err(|error| error.at(&kind.key_place))?;
        let number = match kind.text()? {
            "money" => param.dollars()?,
            "share" => param.share()?,
            "count" => crate::base::money::whole(param.count(1, limits::RUNS)?),
            "factor" => param.number()?,
            other => return Err(Error::unknown("kind", other, KINDS).at(&kind.place)),
        };
        if number.is_negative() {
            return Err(param.error("cannot be negative").help("give 0 or more"));
        }
    }
    Ok(())
}
