//! What every other folder builds on: the one [`error::Error`], exact [`money`], seeded [`luck`],
//! the columns of [`lanes`] in which runs are played side by side, users' [`text`] and the
//! [`limits`] on sizes.

pub mod disk;
pub mod error;
pub mod lanes;
pub mod limits;
pub mod line;
pub mod luck;
pub mod money;
pub mod sync;
pub mod table;
pub mod text;
pub mod total;
