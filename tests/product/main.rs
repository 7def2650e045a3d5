//! Tests that use the `wagerlab` binary as a user does.

mod desk;
mod grade;
mod investment;
mod precision;
mod prices;
mod report;
mod risk;
mod solve;
