//! Tests that use the `wagerlab` binary as a user does.

mod conformance;
mod desk;
mod faults;
mod grade;
mod investment;
mod precision;
mod mistakes;
mod model;
mod prices;
mod report;
mod risk;
mod solve;
mod stock;
