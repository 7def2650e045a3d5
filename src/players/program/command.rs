//! The command of an `exec:` spec: split as a shell would split it, but never given to one.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::formats::document::{File, Folder};
use crate::sim::strategy::Spec;

/// The name in the spec of a program.
pub const EXEC: &str = "exec";

/// What runs a script, by the ending of its name.
const INTERPRETERS: [(&str, &str); 4] = [
    (".py", if cfg!(windows) { "python" } else { "python3" }),
    (".js", "node"),
    (".rb", "ruby"),
    (".sh", "sh"),
];

/// The command that runs the script at `path`, if its ending tells.
pub fn interpreted(path: &str) -> Option<String> {
    let lower = path.to_lowercase();
    let (_, interpreter) = INTERPRETERS.iter().find(|(ending, _)| lower.ends_with(ending))?;
    let dot = if path.starts_with('-') { "./" } else { "" };
    Some(joined(&[interpreter, &format!("{dot}{path}")]))
}

/// The command that splits into `words`. No name of a file holds a zero byte, which would fail.
pub fn joined(words: &[&str]) -> String {
    shlex::try_join(words.iter().copied()).unwrap_or_default()
}

/// `spec`, with an `exec:` command in place of a script that it names.
pub fn as_command(spec: Spec) -> Result<Spec> {
    let Some(arguments) = interpreted(&spec.name) else { return Ok(spec) };
    if !spec.arguments.is_empty() {
        let error = Error::input("a program takes no parameters").at(&spec.place);
        return Err(error.help(format!("write its whole command, as in \"exec:{arguments} 5\"")));
    }
    let path = spec.folder.join(&spec.name);
    path.metadata().map_err(|cause| Error::cannot_read(&path, &cause).at(&spec.place))?;
    Ok(Spec { name: EXEC.into(), arguments, ..spec })
}

pub struct CommandLine {
    /// At least one.
    words: Vec<String>,
    folder: Folder,
    /// Whether its rivals lie beside it.
    is_entry: bool,
}

impl CommandLine {
    /// Splits the arguments of an `exec:` spec into words.
    pub fn of(spec: &Spec) -> Result<Self> {
        // On Windows a backslash parts a path, and must not be taken for an escape.
        let typed = &spec.arguments;
        let typed = if cfg!(windows) { typed.replace('\\', "/") } else { typed.clone() };
        let (problem, remedy) = match shlex::split(&typed) {
            None => ("the command has an unclosed quote", "close it, as in exec:python3 'a b.py'"),
            Some(words) if words.first().is_none_or(String::is_empty) => {
                ("there is no command", "write one after the colon, as in exec:python3 bot.py")
            }
            Some(words) => {
                return Ok(Self { words, folder: spec.folder.clone(), is_entry: spec.may_fail });
            }
        };
        Err(Error::input(problem).at(&spec.place).help(remedy))
    }

    /// The first word.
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

    /// The command with its folder and its environment, ready to be started.
    pub fn prepare(&self) -> Command {
        let directory = self.directory();
        let program =
            if self.is_path(0) { directory.join(self.name()) } else { self.name().into() };
        let mut command = Command::new(program);
        command.args(&self.words[1..]).current_dir(directory);
        // The messages are UTF-8, which Python on Windows does not assume of a pipe.
        command.env("PYTHONIOENCODING", "utf-8");
        if self.is_entry {
            // Or else one student's random.py would be what all the others import.
            command.env("PYTHONSAFEPATH", "1");
        }
        command
    }

    /// The file of an entry of a folder, which is the last word.
    pub fn entry_file(&self) -> PathBuf {
        self.folder.join(&self.words[self.words.len() - 1])
    }

    /// The command of an entry of a folder, for the current folder.
    pub fn in_current_folder(mut self) -> String {
        let file = self.entry_file();
        self.words.pop();
        self.words.push(file.to_string_lossy().into_owned());
        joined(&Vec::from_iter(self.words.iter().map(String::as_str)))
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
        Some(joined(&Vec::from_iter(self.words.iter().map(String::as_str))))
    }
}
