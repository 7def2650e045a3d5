//! Studies made of many jobs. They return plain data and print nothing.

mod precision;

pub use precision::Precision;
