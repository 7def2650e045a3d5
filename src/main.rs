//! The `wagerlab` command.

fn main() {}
