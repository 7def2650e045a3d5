//! The dialogue of every game. It sits at the engine's table as a bot, and notes the moves.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use super::conversation::Conversation;
use super::host::{Host, Reply, Scene, Script};
use super::moves::{ChosenAction, Deed, Moves};
use crate::base::error::Result;
use crate::players::replay::DayRow;
use crate::sim::engine::{self, Entrant, Job, Monitor};
use crate::sim::game::{FieldSet, Game, RunResult};
use crate::sim::strategy::{Bot, BotStrategy, Move, Needs, Observation, Spec};

/// Lets a person play one `run` on the seed of `job`.
pub fn play(
    host: &'static Host,
    game: &Arc<dyn Game>,
    job: &Job,
    (run, day_limit): (u64, u32),
    talk: &Conversation,
) -> Result<Moves> {
    let (finished, noted) = mpsc::channel();
    let (rules, talk) = (game.clone(), talk.clone());
    let strategy = BotStrategy {
        game: game.clone(),
        orders: None,
        needs: Needs {
            has_graph: false,
            reads: FieldSet::ALL,
            most_lanes: 1,
            has_luck: true,
            narrated: true,
            external: false,
        },
        make: Box::new(move |start| {
            let script = (host.script)(&rules);
            if start.run == 0 {
                script.welcome(&talk, day_limit);
            }
            Ok(Box::new(Dialogue {
                script,
                talk: talk.clone(),
                in_steps: host.in_steps,
                days_told: 0,
                next_to_ask: 0,
                has_quit: false,
                moves: Moves::default(),
                finished: finished.clone(),
            }))
        }),
    };
    let entrants =
        &[Entrant { label: Spec::PERSON.into(), strategy: Arc::new(strategy), day_limit }];
    // Ctrl-C reaches the dialogue, as quitting, and must not stop the engine.
    let monitor = &Monitor::default();
    engine::play(&Job { entrants, runs: run..run + 1, monitor, ..job.clone() })?;
    Ok(noted.try_recv().unwrap_or_default())
}

/// One run's turns.
struct Dialogue {
    script: Box<dyn Script>,
    talk: Conversation,
    in_steps: bool,
    /// The days whose result has been told.
    days_told: u32,
    /// The days before this one end without a question.
    next_to_ask: u32,
    /// A day with turns is played to its end, with no more orders.
    has_quit: bool,
    moves: Moves,
    finished: Sender<Moves>,
}

impl Dialogue {
    /// Tells the last day played, unless it has been told, and gives the scene that it has left.
    fn catch_up<'a>(&mut self, talk: &'a Conversation, observation: &'a Observation) -> Scene<'a> {
        let &Observation { schema, view, lane, .. } = observation;
        let row = DayRow::new(schema, view.days_played(lane), view, lane);
        let scene = Scene { talk, observation, row };
        if std::mem::replace(&mut self.days_told, scene.row.day) < scene.row.day {
            self.script.tell_day(&scene);
        }
        scene
    }

    /// Asks until the person has given the orders. `None` quits.
    fn orders(&mut self, scene: &Scene) -> Option<Vec<ChosenAction>> {
        let day = scene.observation.day;
        if day < self.next_to_ask {
            return Some(Vec::new());
        }
        let mut prompt = self.script.show_position(scene);
        loop {
            match self.script.read(scene, &scene.talk.ask(&prompt)?) {
                Ok(Reply::Orders(orders)) => return Some(orders),
                Ok(Reply::Wait(days)) => {
                    self.next_to_ask = day.saturating_add(days);
                    return Some(Vec::new());
                }
                Ok(Reply::Prompt) => {}
                Ok(Reply::Position) => prompt = self.script.show_position(scene),
                Ok(Reply::Quit) => return None,
                Err(reason) => scene.talk.warn(&reason),
            }
        }
    }
}

impl Bot for Dialogue {
    fn decide(&mut self, observation: &Observation, today: &mut Move) -> Result<()> {
        let talk = self.talk.clone();
        let scene = self.catch_up(&talk, observation);
        self.script.tell_news(&scene);
        let orders = if self.has_quit { None } else { self.orders(&scene) };
        self.has_quit = orders.is_none();
        today.quit = self.has_quit;
        for order in orders.into_iter().flatten() {
            order.add_to(self.in_steps, today);
            self.moves.deeds.push(Deed { day: observation.day, turn: observation.turn(), order });
        }
        Ok(())
    }

    fn end(&mut self, observation: &Observation, result: &RunResult) -> Result<()> {
        let talk = self.talk.clone();
        let scene = self.catch_up(&talk, observation);
        self.script.end(&scene, result);
        let _ = self.finished.send(Moves { days: result.days, ..std::mem::take(&mut self.moves) });
        Ok(())
    }
}
