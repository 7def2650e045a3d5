//! `runs.csv`, `trace.csv` and `trades.csv`, the files that grow with the job. Workers format their
//! own rows for [`row_files::RowFiles`], which writes them in the order of the runs.

mod line;
mod ordered_writer;
mod packed_cell;
pub mod row_files;
pub mod row_filter;
mod tile_rows;
mod trade_rows;
