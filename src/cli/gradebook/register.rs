//! Keeping the grades typed since the start in step with a file that others may change.

use std::path::Path;
use std::sync::Arc;

use super::book::{Book, same_name};
use super::original::Original;
use super::store::Store;
use crate::base::error::{Error, Result};

/// A grade that was typed.
struct TypedGrade {
    name: String,
    /// Which of the students of this name, from 0.
    namesake: usize,
    grade: String,
    /// The grades that it replaced, by which an older copy of the file is recognised.
    earlier: Vec<String>,
    saved: bool,
}

#[derive(Default)]
pub struct ClassRegister {
    pub book: Book,
    /// What the instructor has yet to be told.
    pub notices: Vec<String>,
    original: Original,
    store: Option<Store>,
    /// The file as last read or written.
    seen: Arc<[u8]>,
    entries: Vec<TypedGrade>,
}

impl ClassRegister {
    pub fn open(file: Option<&Path>) -> Result<Self> {
        let mut register = Self { store: file.map(Store::new).transpose()?, ..Self::default() };
        register.reload()?;
        Ok(register)
    }

    /// Takes in changes to the file. If it cannot be read just now, the next save will say so.
    pub fn look_again(&mut self) {
        let _ = self.reload();
    }

    /// Refuses a `text` that the file's encoding cannot hold.
    pub fn check_letters(&self, text: &str) -> Result<()> {
        self.original.encoded(text).map(drop)
    }

    /// Replaces the grade `old`, which is empty for none, and saves.
    pub fn record(&mut self, name: String, namesake: usize, old: String, grade: &str) {
        match self.book.rows_of(&name).get(namesake) {
            Some(&row) => self.book.set_grade(row, grade),
            None => self.book.add(&name, grade),
        }
        let is_same =
            |entry: &TypedGrade| entry.namesake == namesake && same_name(&entry.name, &name);
        let before = self.entries.iter().position(is_same).map(|at| self.entries.remove(at));
        let mut earlier = before.map_or_else(Vec::new, |entry| entry.earlier);
        earlier.push(old);
        self.entries.push(TypedGrade {
            name,
            namesake,
            grade: grade.to_owned(),
            earlier,
            saved: false,
        });
        if let Err(error) = self.save() {
            let (cause, refuge) = (error.message(), self.keep_spare());
            self.notices.push(format!("Not saved: {cause}.\nFor now, {refuge}."));
        }
    }

    /// Saves whatever the file still lacks.
    pub fn close(&mut self) -> Result<()> {
        self.look_again();
        if self.entries.iter().all(|entry| entry.saved) {
            return Ok(());
        }
        self.save().map_err(|error| {
            Error::failure(error.message()).within("not saved").help(self.keep_spare())
        })
    }

    fn save(&mut self) -> Result<()> {
        let _lock = self.store.as_ref().and_then(Store::lock);
        self.reload()?;
        let Some(store) = &mut self.store else { return Ok(()) };
        let bytes = self.original.write(&self.book)?;
        let had_failed = store.spare.is_some();
        store.write(&bytes)?;
        self.seen = bytes.into();
        self.entries.iter_mut().for_each(|entry| entry.saved = true);
        self.notices.extend(had_failed.then(|| "Every grade is saved now.".to_owned()));
        Ok(())
    }

    /// Writes a spare copy, and says where the grades are.
    fn keep_spare(&mut self) -> String {
        let spare = self.store.as_mut().and_then(|store| {
            let bytes = self.original.write(&self.book);
            let written = store
                .write_spare(&bytes.unwrap_or_else(|_| self.original.write_afresh(&self.book)));
            store.spare.as_ref().filter(|_| written)
        });
        match spare {
            Some(spare) => format!("every grade is in the copy {}", spare.display()),
            None => "the newest grades are only in the list printed at the end".to_owned(),
        }
    }

    fn reload(&mut self) -> Result<()> {
        let Some(store) = &self.store else { return Ok(()) };
        let bytes = store.read()?;
        if bytes == self.seen {
            return Ok(());
        }
        if bytes.is_empty() {
            // The file has gone, and what is known of it is all that is left.
            self.entries.iter_mut().for_each(|entry| entry.saved = false);
        } else {
            (self.original, self.book) = Original::read(&store.path.display().to_string(), &bytes)?;
            let notices =
                self.entries.iter_mut().filter_map(|entry| entry.merge_into(&mut self.book));
            self.notices.extend(notices);
        }
        self.seen = bytes;
        Ok(())
    }
}

impl TypedGrade {
    /// Makes sure that a book changed by someone else has this entry. Gives what to say about it.
    fn merge_into(&mut self, book: &mut Book) -> Option<String> {
        let rows = book.rows_of(&self.name);
        let grade_in = |row: usize| book.student(row).1.into_owned();
        let (name, grade) = (&self.name, &self.grade);
        let news = match rows.get(self.namesake).copied() {
            Some(row) if grade_in(row) == *grade => return None,
            // Namesakes may have been sorted, and then a place among them identifies nobody.
            Some(_) if self.saved && rows.iter().any(|&row| grade_in(row) == *grade) => {
                return None;
            }
            Some(row) if self.replaces(&grade_in(row)) => {
                book.set_grade(row, grade);
                None
            }
            // A later correction, made in the file.
            Some(_) if self.saved => return None,
            other => {
                let theirs = other.map(|row| grade_in(row).to_owned());
                self.namesake = rows.len();
                book.add(name, grade);
                theirs.map(|theirs| {
                    format!("Someone else gave {name} {theirs}. {grade} is kept in a second row.")
                })
            }
        };
        let was_saved = std::mem::take(&mut self.saved);
        news.or(was_saved
            .then(|| format!("The file was changed and lost {name}: {grade}. It is put back.")))
    }

    fn replaces(&self, grade: &str) -> bool {
        grade.is_empty() || self.earlier.iter().any(|earlier| earlier == grade)
    }
}
