//! The one error type: what went wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::base::text;

/// A result whose error is Wagerlab's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an error is, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    Input,
    Failure,
    /// A player outside this process has failed, and the others could play on.
    Forfeit,
    Interrupted,
    /// Ctrl-C in a dialogue, which has said its own last words.
    WalkedOut,
    /// Whoever read standard output has gone, as `| head` does.
    ClosedPipe,
}

/// A text file that errors can quote.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// Where a user wrote something.
#[derive(Clone, Debug, Default)]
pub(crate) enum Place {
    #[default]
    Nowhere,
    Span(Arc<Source>, Range<usize>),
    /// A flag as typed, or a file and line that are not held in memory.
    Named(Arc<str>),
}

impl Place {
    pub fn named(name: impl AsRef<str>) -> Self {
        Self::Named(name.as_ref().into())
    }

    pub fn line(file: impl fmt::Display, line: u64) -> Self {
        Self::named(format!("{file}, line {line}"))
    }
}

/// Bad input or a failure while running. Its text names the place, the cause and the remedy.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Place,
    help: Option<String>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, place: Place::Nowhere, help: None }))
    }

    /// A failure of your own, for a [`Bot`](crate::Bot) or a [`Game`](crate::Game) to return.
    pub fn other(message: impl fmt::Display) -> Self {
        Self::failure(message.to_string())
    }

    /// Something that the user gave is wrong.
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    /// Something went wrong while running.
    pub(crate) fn failure(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failure, message.into())
    }

    pub(crate) fn forfeit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Forfeit, message.into())
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted".into())
    }

    pub(crate) fn walked_out() -> Self {
        Self::new(ErrorKind::WalkedOut, "interrupted".into())
    }

    pub(crate) fn cannot_read(path: &Path, cause: &std::io::Error) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display()))
            .help("check the path, and that it is a file you may read")
    }

    pub(crate) fn cannot_write(path: &Path, cause: &std::io::Error) -> Self {
        Self::failure(format!("cannot write {}: {cause}", path.display()))
            .help("check that the folder is writable and that the disk has room")
    }

    pub(crate) fn cannot_print(cause: &std::io::Error) -> Self {
        let closed = cause.kind() == std::io::ErrorKind::BrokenPipe;
        let kind = if closed { ErrorKind::ClosedPipe } else { ErrorKind::Failure };
        Self::new(kind, format!("cannot write to standard output: {cause}"))
    }

    /// A name that is none of `known`, with the nearest one as the remedy.
    pub(crate) fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(S::as_ref).collect();
        let help = match text::nearest(name, &known) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if known.is_empty() => "there are none here; remove it".to_owned(),
            None => format!("choose from: {}", text::shorten(&known.join(", "), 1000)),
        };
        Self::input(format!("unknown {what} `{}`", text::shorten(name, 80))).help(help)
    }

    /// Says where the error is, unless a more exact place is known already.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        if matches!(self.0.place, Place::Nowhere) {
            self.0.place = place.clone();
        }
        self
    }

    /// Says what to do about the error, in place of any earlier remedy.
    pub(crate) fn help(mut self, remedy: impl Into<String>) -> Self {
        self.0.help = Some(remedy.into());
        self
    }

    /// Replaces `old` words of the remedy.
    pub(crate) fn reword_help(mut self, old: &str, new: &str) -> Self {
        self.0.help = self.0.help.map(|help| help.replace(old, new));
        self
    }

    /// The same for the cause.
    pub(crate) fn reword(mut self, old: &str, new: &str) -> Self {
        self.0.message = self.0.message.replace(old, new);
        self
    }

    /// Puts `context` and a colon before the message. An interruption has none, since nothing there caused it.
    pub(crate) fn within(mut self, context: impl fmt::Display) -> Self {
        if self.0.kind != ErrorKind::Interrupted {
            self.0.message = format!("{context}: {}", self.0.message);
        }
        self
    }

    /// The same error, come up in mid-run, when it is too late to call it bad input.
    pub(crate) fn while_running(mut self) -> Self {
        if self.0.kind == ErrorKind::Input {
            self.0.kind = ErrorKind::Failure;
        }
        self
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn quotes_a_file(&self) -> bool {
        matches!(self.0.place, Place::Span(..))
    }

    /// The cause alone, without place or remedy.
    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    /// The cause and the remedy on one line, after the number of the line in a file.
    pub(crate) fn brief(&self) -> String {
        let line = match &self.0.place {
            Place::Span(source, span) => {
                let before = source.text.get(..span.start).unwrap_or(&source.text);
                format!("line {}: ", before.matches('\n').count() + 1)
            }
            _ => String::new(),
        };
        let help = self.0.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{line}{}{help}", self.0.message)
    }

    /// Like [`Self::brief`], after any place that is known by name.
    pub(crate) fn located(&self) -> String {
        match &self.0.place {
            Place::Named(name) => format!("{name}: {}", self.brief()),
            _ => self.brief(),
        }
    }

    /// The whole error with ANSI colours, for a stream that strips them where they do not belong.
    pub(crate) fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let Details { message, place, help, .. } = &*self.0;
        let title = match place {
            Place::Named(name) => format!("{}: {message}", text::shorten(name, 200)),
            _ => message.clone(),
        };
        let mut group =
            Group::with_title(Level::ERROR.primary_title(text::printable_lines(&title)));
        if let Place::Span(source, span) = place {
            group = group.element(excerpt(source, span));
        }
        if let Some(help) = help {
            group = group.element(Level::HELP.message(text::printable_lines(help)));
        }
        renderer.render(&[group])
    }
}

/// The line on which `span` starts, made safe for a terminal, with the span underlined.
fn excerpt<'a>(
    source: &Source,
    span: &Range<usize>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let before = source.text.get(..span.start).unwrap_or(&source.text);
    let rest = source.text[before.len()..].lines().next().unwrap_or("");
    let (marked, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
    let lead = text::printable(before.rsplit('\n').next().unwrap_or(""));
    let marked = text::printable(marked);
    Snippet::source(format!("{lead}{marked}{}", text::printable(after)))
        .path(text::printable(&source.name))
        .line_start(before.matches('\n').count() + 1)
        .annotation(AnnotationKind::Primary.span(lead.len()..lead.len() + marked.len()))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

// `main` and `unwrap` print errors with `Debug`, and people read those too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
