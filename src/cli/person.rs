//! `wagerlab run` with a person among the strategies: all that comes before and after the batch.

use std::path::Path;
use std::sync::atomic::Ordering;

use anstyle::{AnsiColor, Style};

use super::flags::{LocalMachine, ScenarioFlags};
use super::{replay_command, streams};
use crate::base::error::{ErrorKind, Place, Result};
use crate::base::money::Amount;
use crate::base::text;
use crate::formats::console;
use crate::output::folder::{OutputFolder, RESULT_FILES};
use crate::output::standings;
use crate::players::person::moves::{self, Moves};
use crate::players::person::standings::Standing;
use crate::players::person::{self, Conversation, Host, Question};
use crate::sim::engine::{self, Entrant, Job};
use crate::sim::strategy::Spec;
use crate::study::scenario::{Draft, SCENARIO_FILE, Scenario};

const COMMAND: Style = AnsiColor::Cyan.on_default();
/// More games than anybody plays at one sitting.
const MOST_REHEARSALS: u64 = 1000;

/// A person's time at the table.
pub struct HumanSession {
    host: &'static Host,
    /// The person's place among the strategies.
    place: usize,
    draft: Draft,
    /// The flags as typed, and those that give the person's answers.
    flags: ScenarioFlags,
    talk: Conversation,
    /// The days of the last game played, if one was begun.
    days: Option<u32>,
}

impl HumanSession {
    /// `None` if only bots play.
    pub fn open(draft: &Draft, flags: &ScenarioFlags, json: bool) -> Result<Option<Self>> {
        let place = draft.specs()?.iter().position(Spec::is_person);
        let Some((place, host)) = place.zip(draft.kind.host()) else { return Ok(None) };
        let mut draft = draft.clone();
        // A scenario that was written for bots asks for more runs than anybody could play.
        if draft.root.get("runs").is_none() || !flags.strategies.is_empty() && !flags.sets_runs() {
            draft.set("runs", "1", &Place::Nowhere)?;
        }
        if draft.root.get("seed").is_none() {
            draft.set("seed", "random", &Place::Nowhere)?;
        }
        draft.moves = Some(moves::none());
        let stop = streams::catch_interrupts();
        let talk =
            Conversation::new(if json { console::aside(stop) } else { console::standard(stop) });
        Ok(Some(Self { host, place, draft, flags: flags.clone(), talk, days: None }))
    }

    /// The scenario with stand-ins for the answers, so that a mistake shows before any question.
    pub fn preview(&self) -> Result<Scenario> {
        let mut draft = self.draft.clone();
        answer(self.host, &mut draft, |question| Some(question.range.start().clone()))?;
        draft.resolve()
    }

    /// Lets the person play, and gives the scenario in which their moves are a strategy.
    pub fn play(
        &mut self,
        preview: &Scenario,
        machine: &LocalMachine,
        folder: Option<&mut OutputFolder>,
    ) -> Result<Scenario> {
        folder.map(|folder| claim_names(folder, preview)).transpose()?;
        self.draft.set("seed", &preview.seed.to_string(), &Place::Nowhere)?;
        let answers =
            answer(self.host, &mut self.draft, |question| self.talk.ask_amount(question))?;
        self.flags.set.extend(answers);
        let scenario = self.draft.resolve()?;
        let job = scenario.job(machine.path, &machine.monitor);
        self.rehearse(&job)?;
        scenario.game.warnings().iter().for_each(|warning| streams::warn(warning));
        let mut games = self.play_games(&scenario, &job)?;
        // The results are still to be written, which only a further Ctrl-C may stop.
        if streams::catch_interrupts().swap(false, Ordering::Relaxed) {
            self.talk.interrupt();
        }
        self.days = games.last().map(|game| game.days);
        if games.is_empty() {
            games.push(Moves::default());
        }
        self.draft.set("runs", &games.len().to_string(), &Place::Nowhere)?;
        self.draft.moves = Some(moves::file(&games, scenario.game.schema()));
        self.draft.resolve()
    }

    fn play_games(&self, scenario: &Scenario, job: &Job) -> Result<Vec<Moves>> {
        let (day_limit, mut games) = (scenario.entrants[self.place].day_limit, Vec::new());
        for run in (0..scenario.runs).take_while(|_| !self.talk.has_left()) {
            if run > 0 {
                let runs = text::grouped(scenario.runs);
                self.talk.heading(&format!("Game {} of {runs}. Ctrl-D ends the series.", run + 1));
            }
            let game = person::play(self.host, &scenario.game, job, (run, day_limit), &self.talk)?;
            if run == 0 || game.days > 0 || !self.talk.has_left() {
                games.push(game);
            }
        }
        Ok(games)
    }

    /// Plays the bots that were named, since one that failed later would cost the person's game.
    fn rehearse(&self, job: &Job) -> Result<()> {
        let mut bots = job.entrants.to_vec();
        bots.remove(self.place);
        bots.retain(|bot| !bot.strategy.needs().external);
        if bots.is_empty() || self.talk.has_left() {
            return Ok(());
        }
        let runs = 0..job.runs.end.min(MOST_REHEARSALS);
        engine::play(&Job { entrants: &bots, runs, ..job.clone() }).map(drop)
    }

    /// Once the results are safe: the comparison, what to do next, and any interrupt.
    pub fn close(
        self,
        scenario: &Scenario,
        machine: &LocalMachine,
        out: Option<&Path>,
    ) -> Result<()> {
        let Some(days) = self.days else {
            self.talk.say("You have quit before the first day.");
            return self.talk.close();
        };
        let run = scenario.runs - 1;
        let job = Job { runs: run..run + 1, ..scenario.job(machine.path, &machine.monitor) };
        let mut bots = scenario.entrants.clone();
        let person = bots.remove(self.place);
        let usual = bots.is_empty().then(|| self.draft.resolve_bots()).transpose()?;
        bots.extend(usual.iter().flat_map(|usual| usual.entrants.clone()));
        let person = Standing::on_day(&job, &person, days)?;
        let bots = standings_of(&bots, &job, days)?;
        let game = if run > 0 { format!(", game {}", run + 1) } else { String::new() };
        self.talk.heading(&format!("On the same luck (seed {}{game})", scenario.seed));
        standings::tell(&self.talk, &person, &bots, scenario.game.schema().currency);

        self.talk.say("");
        self.offer("To play this luck again:", &replay_command::run(&self.flags, scenario));
        if let Some(folder) = out {
            let replay = replay_command::replay_saved(folder, scenario, &person.label);
            self.offer("To see your game day by day:", &format!("{replay} --run {run}"));
        }
        if let Some(best) = bots.first().filter(|_| days > 0) {
            let unnamed = ScenarioFlags { strategies: Vec::new(), ..self.flags.clone() };
            let (flags, bots) =
                usual.as_ref().map_or((&self.flags, scenario), |usual| (&unnamed, usual));
            let replay = replay_command::replay(flags, None, bots, &best.label);
            self.offer("To see what the leading bot did:", &format!("{replay} --run {run}"));
        }
        self.talk.close()
    }

    fn offer(&self, words: &str, command: &str) {
        self.talk.say(words);
        self.talk.show(COMMAND, &format!("  {command}"));
    }
}

/// Sets each amount that the game asks for, until `reply` has none, and gives them as `KEY=VALUE`.
fn answer(
    host: &Host,
    draft: &mut Draft,
    reply: impl Fn(&Question) -> Option<Amount>,
) -> Result<Vec<String>> {
    let mut settings = Vec::new();
    while let Some(question) = (host.question)(draft.rules()?)?
        && let Some(amount) = reply(&question)
    {
        let key = format!("rules.{}", question.key);
        draft.set(&key, &amount.to_string(), &Place::Nowhere)?;
        settings.push(format!("{key}={amount}"));
    }
    Ok(settings)
}

/// Meets now any clash of names that would otherwise come once the game is over.
fn claim_names(folder: &mut OutputFolder, preview: &Scenario) -> Result<()> {
    let unplayed = moves::none().bytes;
    preview.saved(RESULT_FILES).iter().try_for_each(|(name, bytes)| {
        let is_to_come = name == SCENARIO_FILE || *bytes == unplayed;
        if is_to_come { folder.check_is_free(name) } else { folder.copy(name, bytes) }
    })
}

/// From the first to the last, without those that fail.
fn standings_of(bots: &[Entrant], job: &Job, day: u32) -> Result<Vec<Standing>> {
    let mut standings = Vec::new();
    for bot in bots {
        match Standing::on_day(job, bot, day) {
            Ok(standing) => standings.push(standing),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                streams::warn(&format!("`{}` is left out: {}", bot.label, error.message()));
            }
        }
    }
    standings.sort_by(|a, b| b.merit().cmp(&a.merit()));
    Ok(standings)
}
