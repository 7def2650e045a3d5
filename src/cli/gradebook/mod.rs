//! The grade book: a dialogue with an instructor who is marking a class.
//!
//! [`Marking`] asks for the grades. A [`ClassRegister`] enters them in a [`Book`], which `original`
//! turns back into the bytes of its file and `store` saves.

mod book;
mod headings;
mod original;
mod register;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;

use anstyle::{AnsiColor, Style};

use crate::base::error::{Error, Result};
use crate::base::{table, text};
use crate::formats::console::{Answer, Console};
use book::Book;
use register::ClassRegister;

const NOTICE: Style = AnsiColor::Yellow.on_default();
const WIDEST_NAME: usize = 40;

/// Asks for names and grades until an empty name, then prints the class.
pub fn run(console: &mut dyn Console, file: Option<&Path>) -> Result<()> {
    file.map_or(Ok(()), check_name)?;
    let mut marking = Marking { console, register: ClassRegister::open(file)?, interrupted: false };
    let talked = marking.greet(file).and_then(|()| marking.take_grades());
    let saved = marking.register.close();
    let shown = marking.pass_on_notices().and_then(|()| marking.print_class());
    saved.and(talked).and(shown)?;
    if marking.interrupted { Err(Error::walked_out()) } else { Ok(()) }
}

/// A spreadsheet would refuse a CSV file that has the name of a workbook.
fn check_name(file: &Path) -> Result<()> {
    let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if ["xlsx", "xls", "ods", "numbers"].contains(&ending.as_str()) {
        let problem = format!("{} is named as a workbook, and a grade book is CSV", file.display());
        return Err(Error::input(problem).help("save it as CSV, and name a file that ends in .csv"));
    }
    Ok(())
}

struct Marking<'a> {
    console: &'a mut dyn Console,
    register: ClassRegister,
    interrupted: bool,
}

/// Throughout, `None` means that the input is over.
impl Marking<'_> {
    fn greet(&mut self, file: Option<&Path>) -> Result<()> {
        let students = text::counted(self.register.book.students().count() as u64, "student");
        self.console.say(&match file {
            Some(file) => format!("Grade book {}: {students}.", file.display()),
            None => "Grade book. Nothing is saved without a file: wagerlab grade FILE".to_owned(),
        })?;
        self.console.say("An empty name ends it.")
    }

    fn take_grades(&mut self) -> Result<()> {
        while let Some(name) = self.ask("Last name: ")?.filter(|name| !name.is_empty()) {
            self.register.look_again();
            self.pass_on_notices()?;
            if self.grade(&name)?.is_none() {
                break;
            }
            self.pass_on_notices()?;
        }
        Ok(())
    }

    fn grade(&mut self, typed: &str) -> Result<Option<()>> {
        let rows = self.register.book.rows_of(typed);
        let namesake = if rows.len() > 1 { self.choose(&rows)? } else { Some(0) };
        let Some(namesake) = namesake else { return Ok(None) };
        let (name, old) = match rows.get(namesake) {
            Some(&row) => self.register.book.student(row),
            None => (typed.into(), "".into()),
        };
        let (name, old) = (name.into_owned(), old.into_owned());
        if rows.is_empty() {
            self.mention_if_off_the_list(typed)?;
        }
        if !old.is_empty() {
            self.console.say(&text::printable(&format!("{name} already has the grade {old}.")))?;
            let Some(reply) = self.ask("Regrade? (y/n) ")? else { return Ok(None) };
            if !matches!(reply.to_lowercase().as_str(), "y" | "yes") {
                return self.console.say("The grade stays.").map(Some);
            }
        }
        let question = if old.is_empty() { "Grade" } else { "New grade" };
        let prompt = format!("{question} for {}: ", text::shorten(&name, WIDEST_NAME));
        match self.ask(&prompt)?.as_deref() {
            None => return Ok(None),
            Some("") => self.console.say("Nothing recorded.")?,
            Some(grade) => match self.register.check_letters(&[&name, grade].concat()) {
                Ok(()) => self.register.record(name, namesake, old, grade),
                Err(error) => {
                    let remedy = "Spell it another way, or save the file as CSV in UTF-8.";
                    let notice = format!("Nothing recorded: {}. {remedy}", error.message());
                    self.console.say_in(NOTICE, &notice)?;
                }
            },
        }
        Ok(Some(()))
    }

    /// Where students still wait for a grade, a new name is likely a slip.
    fn mention_if_off_the_list(&mut self, typed: &str) -> Result<()> {
        let waiting = self.register.book.students().filter(|(_, grade)| grade.is_empty());
        let waiting: Vec<_> = waiting.collect();
        let waiting: Vec<&str> = waiting.iter().map(|(name, _)| &**name).collect();
        if waiting.is_empty() {
            return Ok(());
        }
        let near = text::nearest(typed, &waiting).map(|name| format!(" Did you mean {name}?"));
        let notice = format!(
            "That name is not on the list.{} An empty grade adds nobody.",
            near.unwrap_or_default()
        );
        self.console.say_in(NOTICE, &text::printable(&notice))
    }

    /// Which of several students of one name is meant, from 0.
    fn choose(&mut self, rows: &[usize]) -> Result<Option<usize>> {
        self.console.say(&format!("{} students have this name:", rows.len()))?;
        for (number, &row) in (1..).zip(rows) {
            let about = text::printable(&self.register.book.describe(row));
            self.console.say(&format!("  {number}. {about}"))?;
        }
        while let Some(reply) = self.ask(&format!("Which one? (1 to {}) ", rows.len()))? {
            match reply.parse::<usize>() {
                Ok(number) if (1..=rows.len()).contains(&number) => return Ok(Some(number - 1)),
                _ => self.console.say("Please type the number before the student.")?,
            }
        }
        Ok(None)
    }

    fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        match self.console.ask(prompt)? {
            // A control character, such as a zero byte, could make the file unreadable.
            Answer::Line(line) => return Ok(Some(text::printable(&text::composed(&line)))),
            Answer::Interrupted => self.interrupted = true,
            Answer::Ended => {}
        }
        Ok(None)
    }

    fn pass_on_notices(&mut self) -> Result<()> {
        self.register.notices.drain(..).try_for_each(|notice| self.console.say_in(NOTICE, &notice))
    }

    fn print_class(&mut self) -> Result<()> {
        self.console.say("")?;
        match class_list(&self.register.book).split_first() {
            Some((headings, students @ [_, ..])) => {
                self.console.say_in(Style::new().bold(), headings)?;
                self.console.say(&students.join("\n"))
            }
            _ => self.console.say("No grades yet."),
        }
    }
}

/// A line of headings and one for each student, with the grades lined up.
fn class_list(book: &Book) -> Vec<String> {
    let rows = [("Name".into(), "Grade".into())].into_iter().chain(book.students());
    let rows = Vec::from_iter(rows.map(|(name, grade)| {
        [&*name, if grade.is_empty() { "(no grade)" } else { &grade }].map(String::from)
    }));
    let mut columns = table::columns(&rows, |_| false);
    columns[0].width = columns[0].width.min(WIDEST_NAME);
    rows.iter().map(|row| table::line(row, &columns)).collect()
}
