//! The charts of a page, each as a section of its document.
//!
//! A chart is drawn on a `Plot` with two of `Axis`. Each strategy that gets any is [`Drawn`], and a
//! [`GridChart`] draws those of a sweep or a search.

mod axis;
pub mod backtest;
mod drawn;
pub mod figures;
mod heat;
pub mod markup;
pub mod optimal;
mod periods;
mod plot;
pub mod profit;
pub mod record;
pub mod runs;
pub mod spread;
pub mod survival;
mod sweep;
mod time_axis;

use axis::Axis;
pub use drawn::Drawn;
use markup::{only, section};
use plot::{Plot, legend, panel, panels};
pub use sweep::{ChartKey, GridChart, GridSeries, Ring};
