//! The command of an `exec:` spec: split as a shell would split it, but never given to one.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::formats::document::{File, Folder};
use crate::sim::strategy::Spec;

pub struct CommandLine {
    /// At least one.
    words: Vec<String>,
    folder: Folder,
}

impl CommandLine {
    pub fn of(spec: &Spec) -> Result<Self> {
        // On Windows a backslash parts a path, and must not be taken for an escape.
        let typed = &spec.arguments;
        let typed = if cfg!(windows) { typed.replace('\\', "/") } else { typed.clone() };
        let (problem, remedy) = match shlex::split(&typed) {
            None => ("the command has an unclosed quote", "close it, as in exec:python3 'a b.py'"),
            Some(words) if words.first().is_none_or(String::is_empty) => {
                ("there is no command", "write one after the colon, as in exec:python3 bot.py")
            }
            Some(words) => return Ok(Self { words, folder: spec.folder.clone() }),
        };
        Err(Error::input(problem).at(&spec.place).help(remedy))
    }

    pub fn name(&self) -> &str {
        &self.words[0]
    }

    /// Where the program runs: the folder of the file that names it.
    pub fn directory(&self) -> PathBuf {
        let folder = self.folder.join(".");
        folder.canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or(folder)
    }

    /// Whether word number `index` is taken as a path, and not looked up as a command.
    fn is_path(&self, index: usize) -> bool {
        index > 0 || self.name().contains('/')
    }

    /// Whether the command would have been found, had it been written as a path.
    pub fn lacks_dot_slash(&self) -> bool {
        !self.is_path(0) && self.folder.join(self.name()).is_file()
    }

    pub fn prepare(&self) -> Command {
        let directory = self.directory();
        let program =
            if self.is_path(0) { directory.join(self.name()) } else { self.name().into() };
        let mut command = Command::new(program);
        command.args(&self.words[1..]).current_dir(directory);
        command
    }

    /// The first word that names a small text file by a relative path, and that file.
    fn find_script(&self) -> Option<(usize, File)> {
        let words = self.words.iter().enumerate().filter(|&(index, _)| self.is_path(index));
        let (index, word) = words.into_iter().find(|&(index, word)| {
            // An interpreter may be named by its path, and the script still follows it.
            let is_interpreter = index == 0 && self.text_file(word).is_none();
            self.folder.join(word).is_file() && !is_interpreter
        })?;
        Some((index, self.text_file(word).filter(|_| Path::new(word).is_relative())?))
    }

    fn text_file(&self, word: &str) -> Option<File> {
        let is_file = self.folder.join(word).is_file();
        let file = is_file.then(|| self.folder.read(word, limits::TOML_BYTES).ok())??;
        (!file.bytes.contains(&0)).then_some(file)
    }

    /// The source of the program, to keep beside its results.
    pub fn script(&self) -> Option<File> {
        self.find_script().map(|(_, file)| file)
    }

    /// The command for a folder that holds [`Self::script`] as `name`, if that is another one.
    pub fn with_script(mut self, name: &str) -> Option<String> {
        let (index, _) = self.find_script()?;
        let is_bare = index > 0 && !name.starts_with('-');
        let word = if is_bare { name.to_owned() } else { format!("./{name}") };
        if std::mem::replace(&mut self.words[index], word) == self.words[index] {
            return None;
        }
        shlex::try_join(self.words.iter().map(String::as_str)).ok()
    }
}
