//! Tests that use the `wagerlab` binary as a user does.

mod analyze;
mod conformance;
mod desk;
mod faults;
mod grade;
mod investment;
mod mistakes;
mod model;
mod precision;
mod prices;
mod report;
mod risk;
mod solve;
mod stock;
mod sweep;
mod tune;
