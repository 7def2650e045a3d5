//! Seating a dialogue at the engine's table, and noting its moves.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use super::moves::Moves;
use super::{Conversation, Dialogue, Interactive, Request};
use crate::base::error::Result;
use crate::sim::engine::{self, Entrant, Job, Monitor};
use crate::sim::game::{FieldSet, Game, RunResult};
use crate::sim::strategy::{Bot, BotStrategy, Move, Needs, Observation, Spec};

/// Lets a person play one `run` on the seed of `job`.
pub fn play(
    host: &'static Interactive,
    game: &Arc<dyn Game>,
    job: &Job,
    (run, day_limit): (u64, u32),
    talk: &Conversation,
) -> Result<Moves> {
    let (finished, noted) = mpsc::channel();
    let (downcast, talk) = (game.clone(), talk.clone());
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
            let dialogue = (host.dialogue)(&downcast, talk.clone());
            if start.run == 0 {
                dialogue.welcome(day_limit);
            }
            let (moves, finished) = (Moves::default(), finished.clone());
            Ok(Box::new(Person { dialogue, in_steps: host.in_steps, moves, finished }))
        }),
    };
    let entrants =
        &[Entrant { label: Spec::PERSON.into(), strategy: Arc::new(strategy), day_limit }];
    // Ctrl-C reaches the dialogue, as quitting, and must not stop the engine.
    let monitor = &Monitor::default();
    engine::play(&Job { entrants, runs: run..run + 1, monitor, ..job.clone() })?;
    Ok(noted.try_recv().unwrap_or_default())
}

struct Person {
    dialogue: Box<dyn Dialogue>,
    in_steps: bool,
    moves: Moves,
    finished: Sender<Moves>,
}

impl Bot for Person {
    fn decide(&mut self, observation: &Observation, today: &mut Move) -> Result<()> {
        let request = self.dialogue.decide(observation);
        today.quit = request.is_none();
        let deeds = match request {
            Some(Request::Do(deed)) => vec![deed],
            Some(Request::DoAll(deeds)) => deeds,
            Some(Request::EndDay) | None => Vec::new(),
        };
        for deed in deeds {
            deed.order(self.in_steps, today);
            self.moves.deeds.push((observation.day, deed));
        }
        Ok(())
    }

    fn end(&mut self, observation: &Observation, result: &RunResult) -> Result<()> {
        self.dialogue.end(observation, result);
        let _ = self.finished.send(Moves { days: result.days, ..std::mem::take(&mut self.moves) });
        Ok(())
    }
}
