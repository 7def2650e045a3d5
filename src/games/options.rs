//! Reading a key of the rules whose value is one of a few names.

use crate::base::error::{Error, Result};
use crate::formats::document::Node;

/// The one of `options` that `node` names, in any case of letters. An error calls them `what`.
pub fn one_of<T: Copy>(node: &Node, what: &str, options: &[(&str, T)]) -> Result<T> {
    let typed = node.text()?.trim();
    let found = options.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
    let unknown = || Error::unknown(what, typed, options.iter().map(|(name, _)| name));
    found.map(|(_, option)| *option).ok_or_else(|| unknown().at(&node.place))
}
