//! Seating a dialogue at the engine's table, and noting its moves.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use super::moves::Moves;
use super::{Dialogue, Host, Talk, Wish};
use crate::engine::{self, Entrant, Job, Monitor};
use crate::error::Result;
use crate::game::{FieldSet, Rules, RunResult};
use crate::strategy::{Bot, BotStrategy, Move, Needs, Sight, Spec};

/// Lets a person play one `run` on the seed of `job`.
pub fn play(
    host: &'static Host,
    rules: &Arc<dyn Rules>,
    job: &Job,
    (run, day_limit): (u64, u32),
    talk: &Talk,
) -> Result<Moves> {
    let (finished, noted) = mpsc::channel();
    let (own_rules, talk) = (rules.clone(), talk.clone());
    let strategy = BotStrategy {
        rules: rules.clone(),
        needs: Needs {
            reads: FieldSet::ALL,
            most_lanes: 1,
            has_luck: true,
            narrated: true,
            external: false,
        },
        make: Box::new(move |start| {
            let dialogue = (host.dialogue)(&own_rules, talk.clone());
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
    fn decide(&mut self, sight: &Sight, today: &mut Move) -> Result<()> {
        match self.dialogue.decide(sight) {
            Some(Wish::Do(deed)) => {
                deed.order(self.in_steps, today);
                self.moves.deeds.push((sight.day, deed));
            }
            Some(Wish::EndDay) => {}
            None => today.quit = true,
        }
        Ok(())
    }

    fn end(&mut self, sight: &Sight, result: &RunResult) -> Result<()> {
        self.dialogue.end(sight, result);
        let _ = self.finished.send(Moves { days: result.days, ..std::mem::take(&mut self.moves) });
        Ok(())
    }
}
