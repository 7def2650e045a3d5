//! TOML files as trees of [`Node`]s, each a [`Value`] that knows where it was written, so that any
//! later check can show the line. Numbers keep their text and so stay exact. A path in a node starts
//! from its [`Folder`], which reads the [`File`].

mod edit;
mod folder;
mod node;
mod parse;
mod write;

pub use folder::{AS_WRITTEN, File, Folder, built_in_files, built_in_files_where};
pub use node::{Node, Value};
