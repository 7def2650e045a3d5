//! Tests that use the `wagerlab` binary as a user does.

mod analyze;
mod answers;
mod bet_logs;
mod check;
mod claims;
mod conformance;
mod document;
mod endings;
mod errors_in_play;
mod exact;
mod faults;
mod game_files;
mod goal;
mod grade;
mod human;
mod investment;
mod is_it_luck;
mod kernel;
mod layers;
mod library;
mod library_batches;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod manual;
mod means;
mod mistakes;
mod model;
mod own_files;
mod portfolio;
mod precision;
mod prices;
mod privacy;
#[cfg(unix)]
mod programs;
mod recorded_luck;
mod recorded_stock;
mod replay;
mod report;
mod risk;
mod sandbox;
mod shards;
mod solve;
mod stock;
mod stored;
mod sweep;
#[cfg(unix)]
mod tournament;
mod tune;
mod typed;
mod workbooks;
