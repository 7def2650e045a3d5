//! A [`Program`] as a strategy, and its [`ProgramPlayer`]: one process on one worker. The player asks
//! the process, waits for it, and tells how it failed.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::MAIN_SEPARATOR;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::command::CommandLine;
use super::options::ProgramOptions;
use super::pipes::{Buffers, Pipes};
use super::process::Process;
use super::protocol;
use super::stderr::{Relay, Stderr};
use crate::base::error::{Error, Result};
use crate::base::lanes::Column;
use crate::base::{limits, text};
use crate::sim::game::{Choice, FieldSet, Game, Orders, RunResult, Turn, View};
use crate::sim::strategy::{
    Decision, Move, Needs, Observation, Player, PlayerConfig, Spec, Strategy,
};

/// The longest wait between two looks at whether the work has been stopped.
const GLANCE: Duration = Duration::from_millis(50);
/// The time that a program gets to exit by itself.
const GRACE: Duration = Duration::from_secs(2);
/// Runs that end before their first day ask nothing, so their messages would pile up.
const MOST_UNSENT: usize = 64 << 10;

/// A program as a strategy. Nothing is started until a worker asks for a player.
pub struct Program {
    command: CommandLine,
    game: Arc<dyn Game>,
    timeout: Duration,
    relay: Relay,
}

impl Program {
    /// Refuses a program that `options` do not allow.
    pub fn new(spec: &Spec, game: &Arc<dyn Game>, options: &ProgramOptions) -> Result<Self> {
        let command = CommandLine::of(spec)?;
        if !options.allows(spec) {
            let (who, which) = if spec.may_fail {
                ("the tournament", "every entry")
            } else {
                ("the scenario", "this one")
            };
            let error = Error::input(format!("{who} would start `{}`", spec.arguments));
            return Err(error.at(&spec.place).help(format!(
                "a program can do all that you can; if you trust {which}, add --allow-exec"
            )));
        }
        let relay = Relay::new(&spec.label, options.listener);
        Ok(Self { command, game: game.clone(), timeout: options.timeout, relay })
    }
}

impl Strategy for Program {
    fn needs(&self) -> Needs {
        Needs {
            has_graph: false,
            reads: FieldSet::ALL,
            most_lanes: 1,
            has_luck: false,
            narrated: false,
            external: true,
        }
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(ProgramPlayer::start(self, config)?))
    }
}

/// The time spent waiting for a program. No wait is longer than a glance, so whatever goes beyond
/// it was lost to a suspension or a busy machine, and is not the program's fault.
struct Stopwatch {
    waited: Duration,
    looked: Instant,
}

impl Stopwatch {
    fn start() -> Self {
        Self { waited: Duration::ZERO, looked: Instant::now() }
    }

    fn is_past(&mut self, limit: Duration) -> bool {
        let before = std::mem::replace(&mut self.looked, Instant::now());
        self.waited += (self.looked - before).min(GLANCE);
        self.waited > limit
    }
}

pub struct ProgramPlayer<'a> {
    program: &'a Program,
    config: PlayerConfig,
    process: Process,
    pipes: Pipes,
    buffers: Buffers,
    stderr: Stderr<'a>,
    run: u64,
    day: u32,
    /// Runs while a question is open. `start` and `end` travel with the next one.
    asked: Option<Stopwatch>,
    /// The amount of each action, and then whether to quit.
    columns: Vec<Column>,
    actions: Vec<usize>,
}

impl<'a> ProgramPlayer<'a> {
    pub fn start(program: &'a Program, config: &PlayerConfig) -> Result<Self> {
        let command = &program.command;
        let (process, pipes) = Process::start(command.prepare()).map_err(|cause| {
            let name = command.name();
            Error::forfeit(text::printable(&match cause.kind() {
                ErrorKind::NotFound if command.lacks_dot_slash() => format!(
                    "cannot start `{name}`: write `./{name}`, or put its interpreter before it"
                ),
                ErrorKind::PermissionDenied => format!(
                    "cannot start `{name}`: {cause}; put its interpreter before it, or make it executable"
                ),
                _ => format!("cannot start `{name}`: {cause}"),
            }))
        })?;
        let (mut buffers, actions) = (Buffers::default(), program.game.schema().actions.len());
        protocol::hello(&*program.game, config, &mut buffers.input);
        Ok(Self {
            program,
            config: *config,
            process,
            pipes,
            buffers,
            stderr: Stderr::new(&program.relay),
            run: 0,
            day: 0,
            asked: None,
            columns: vec![Column::default(); actions + 1],
            actions: (0..actions).collect(),
        })
    }

    /// Says whether anything came.
    fn exchange(&mut self, wait: Duration) -> bool {
        let received = |buffers: &Buffers| buffers.output.len() + buffers.errors.len();
        let before = received(&self.buffers);
        self.pipes.exchange(&mut self.buffers, wait);
        let has_news = received(&self.buffers) > before;
        self.stderr.take_lines(&mut self.buffers.errors);
        let blank = self.buffers.output.len() - self.buffers.output.trim_ascii_start().len();
        self.buffers.output.drain(..blank);
        has_news
    }

    /// The answer to the open question if it has come, or else what has gone wrong.
    fn listen(&mut self, asked: &mut Stopwatch) -> Result<Option<Move>, String> {
        let has_news = self.exchange(GLANCE);
        let output = &self.buffers.output;
        let end = memchr::memchr(b'\n', output);
        if end.unwrap_or(output.len()) > limits::PROGRAM_LINE_BYTES {
            return Err(format!("its line {} is past the limit of 1 MB", excerpt(output)));
        }
        if let Some(end) = end {
            return self.take_answer(end).map(Some);
        }
        // A child of its own may hold the pipe open after it has gone.
        if self.buffers.output_has_ended || !has_news && self.process.status().is_some() {
            return Err(self.how_it_ended());
        }
        if asked.is_past(self.program.timeout) {
            return Err(format!(
                "it gave no answer within {} s (flush each line, or raise --bot-timeout){}",
                self.program.timeout.as_secs_f64(),
                self.unfinished_line()
            ));
        }
        Ok(None)
    }

    fn take_answer(&mut self, end: usize) -> Result<Move, String> {
        let (line, rest) = self.buffers.output.split_at(end);
        let today = protocol::read_answer(line, self.program.game.schema())
            .map_err(|problem| format!("it answered {}, but {problem}", excerpt(line)))?;
        let rest = rest.trim_ascii_start();
        if !rest.is_empty() || !self.buffers.input.is_empty() {
            return Err(unasked(if rest.is_empty() { line } else { rest }));
        }
        self.buffers.output.clear();
        Ok(today)
    }

    fn unfinished_line(&self) -> String {
        match &self.buffers.output[..] {
            [] => String::new(),
            start => format!(", having written {} with no line break", excerpt(start)),
        }
    }

    fn how_it_ended(&mut self) -> String {
        let line = self.unfinished_line();
        self.await_exit(|_| true);
        match self.process.status() {
            Some(status) => {
                format!("it ended with {status}{line}").replacen("status:", "status", 1)
            }
            None => format!("it closed its standard output{line}"),
        }
    }

    /// Listens until the process has ended, its grace is over, or `goes_on` says no.
    fn await_exit(&mut self, mut goes_on: impl FnMut(&mut Self) -> bool) {
        let (mut since, grace) = (Stopwatch::start(), GRACE.min(self.program.timeout));
        loop {
            let has_ended = self.process.status().is_some();
            let has_news = self.exchange(Duration::from_millis(2));
            if !goes_on(self) || has_ended && !has_news || since.is_past(grace) {
                return;
            }
        }
    }

    /// Kills the process, and passes on what it had still written to standard error.
    fn silence(&mut self) {
        self.process.kill();
        self.await_exit(|player| {
            player.buffers.output.clear();
            true
        });
        self.stderr.take(&std::mem::take(&mut self.buffers.errors));
    }

    fn forfeit(&mut self, problem: &str) -> Error {
        self.silence();
        let mut reason = format!("in run {}, on day {}, {problem}", self.run, self.day);
        let words = self.stderr.last_words().collect::<Vec<_>>().join(" / ");
        if !words.is_empty() {
            // Results hold no absolute paths.
            let folder = format!("{}{MAIN_SEPARATOR}", self.program.command.directory().display());
            reason += &format!(". Its last words: {}", words.replace(&folder, ""));
        }
        Error::forfeit(text::printable(&reason))
    }
}

impl Player for ProgramPlayer<'_> {
    fn reset(&mut self, runs: Range<u64>) -> Result<()> {
        (self.run, self.day) = (runs.start, 0);
        protocol::start(self.run, &self.config, &mut self.buffers.input);
        let mut since = Stopwatch::start();
        while self.buffers.input.len() > MOST_UNSENT {
            self.exchange(Duration::from_millis(1));
            if !self.buffers.output.is_empty() {
                return Err(self.forfeit(&unasked(&self.buffers.output)));
            } else if since.is_past(self.program.timeout) {
                return Err(self.forfeit("it does not read its input"));
            }
        }
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>> {
        let mut asked = self.asked.take().unwrap_or_else(|| {
            let (schema, day_limit) = (self.program.game.schema(), self.config.day_limit);
            self.day = turn.day;
            let observation = Observation { schema, view, lane: 0, day: turn.day, day_limit };
            protocol::decide(&observation, &mut self.buffers.input);
            Stopwatch::start()
        });
        let Some(today) = self.listen(&mut asked).map_err(|problem| self.forfeit(&problem))? else {
            self.asked = Some(asked);
            return Ok(Decision::Pending);
        };
        let values = today.amounts.into_iter().chain([today.quit.into()]);
        self.columns.iter_mut().zip(values).for_each(|(column, value)| column[0] = value);
        Ok(Decision::Orders(Orders {
            columns: &self.columns,
            actions: &self.actions,
            choice: Choice::Same(today.choice),
            quit: self.columns.last(),
        }))
    }

    fn end(&mut self, _lane: usize, _view: &dyn View, result: &RunResult) -> Result<()> {
        protocol::end(result, self.program.game.schema().currency, &mut self.buffers.input);
        Ok(())
    }

    fn move_lane(&mut self, _from: usize, _to: usize) {}

    /// An answer that is left over shows that earlier ones were taken for the wrong days.
    /// Other parting words do no harm.
    fn leave(&mut self) -> Result<()> {
        let mut surplus = None;
        self.await_exit(|player| {
            if player.buffers.input.is_empty() {
                player.pipes.close_input();
            }
            let output = std::mem::take(&mut player.buffers.output);
            surplus = output
                .split(|&byte| byte == b'\n')
                .find(|line| line.starts_with(b"{"))
                .map(unasked);
            surplus.is_none()
        });
        match surplus {
            Some(problem) => Err(self.forfeit(&problem)),
            None => {
                self.silence();
                Ok(())
            }
        }
    }
}

fn unasked(output: &[u8]) -> String {
    format!("it wrote {} unasked (answer `decide` alone, with one line)", excerpt(output))
}

/// The start of the first line of `output`, in quotes.
fn excerpt(output: &[u8]) -> String {
    let start = String::from_utf8_lossy(&output[..output.len().min(400)]);
    format!("`{}`", text::shorten(start.lines().next().unwrap_or_default(), 80))
}
