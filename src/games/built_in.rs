//! The games in Rust.

use super::kind::GameKind;
use super::{investment, portfolio, risk, stock};

pub const ALL: &[GameKind] = &[risk::KIND, stock::KIND, investment::KIND, portfolio::KIND];
