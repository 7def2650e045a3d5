//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same `cases` inputs on every run, so that a red test is never bad luck.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
