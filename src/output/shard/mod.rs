//! The folders of a scenario's shards: each is sealed with a manifest, and a [`ShardSet`] joins them
//! to the same bytes that one machine would have written.

mod manifest;
mod set;

pub use manifest::seal;
pub use set::ShardSet;
