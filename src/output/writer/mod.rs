//! The files and the [`Printout`] of each command, from what `study` has found. Nothing here plays.
//!
//! [`RunFiles`] and [`TrialFiles`] take rows while a command runs, and complete their folder after it.
//! [`SolutionFiles`] and [`AnalysisFiles`] open theirs first, so that a refusal costs no work.

mod analyze;
mod printout;
mod run;
mod solve;
mod trials;

pub use analyze::{AnalysisFiles, replaced_by_analysis};
pub use printout::{Json, Printout};
pub use run::{RunFiles, results_page};
pub use solve::SolutionFiles;
pub use trials::TrialFiles;
