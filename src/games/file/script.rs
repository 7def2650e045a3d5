//! Any game file for a person, who types a day's orders on one line and sees what a strategy reads.

use std::sync::Arc;

use num_traits::{Signed, Zero};

use super::FileGame;
use super::parts::FileTurns;
use super::spelling::Name;
use super::words::{balances, brief_number, money_words, words};
use crate::base::error::Error;
use crate::base::money::{Amount, CEILING_CENTS, Currency, Fraction, whole};
use crate::base::text;
use crate::players::person::amounts::{self, Typed};
use crate::players::person::{ChosenAction, Conversation, Host, Reply, Scene, Script, downcast};
use crate::sim::formula::List;
use crate::sim::game::{Audience, Kind, RunResult};
use crate::sim::strategy::Observation;

pub const HOST: Host = Host::new(
    |game| {
        Box::new(FileScript {
            game: downcast(game),
            last: Vec::new(),
            heard: 0,
            remarks: Vec::new(),
        })
    },
    words,
);

struct FileScript {
    game: Arc<FileGame>,
    /// The last orders that were typed to begin a day.
    last: Vec<ChosenAction>,
    /// The number of the last thing that the game has said, and what it has kept for afterwards.
    heard: u64,
    remarks: Vec<String>,
}

/// Something that can be ordered.
struct Offer<'a> {
    name: &'a str,
    about: &'a str,
}

impl Script for FileScript {
    fn welcome(&self, talk: &Conversation, day_limit: u32) {
        talk.heading(&format!("Welcome to {}!", self.game.file.name));
        self.instruct(talk, day_limit);
    }

    fn tell_day(&mut self, scene @ Scene { talk, row, .. }: &Scene) {
        self.tell_news(scene);
        let (style, parts) = money_words(row);
        let words = if parts.is_empty() { "no change".into() } else { parts.join("; ") };
        talk.say_in(style, &format!("{}: {words}.", row.title()));
        if row.is_corrected() {
            talk.warn("An order was changed to fit the game's limits.");
        }
    }

    fn tell_news(&mut self, Scene { talk, observation, .. }: &Scene) {
        for said in observation.view.said(observation.lane) {
            match said.audience {
                _ if said.number <= self.heard => continue,
                Audience::Now => talk.say(&said.text),
                Audience::Afterwards => {
                    self.remarks.push(format!("Day {}: {}", text::grouped(said.day), said.text))
                }
                Audience::Replay => {}
            }
            self.heard = said.number;
        }
    }

    fn show_position(&self, Scene { talk, observation, row }: &Scene) -> String {
        let file = &self.game.file;
        if observation.turn() == 1 {
            talk.heading(&format!(
                "Day {}. You have {}.",
                text::grouped(observation.day),
                balances(row)
            ));
        }
        let position = self.position(observation);
        // A game whose turns speak for themselves needs no list of its states.
        if !position.is_empty() && !file.turns.as_ref().is_some_and(FileTurns::speaks) {
            talk.say(&position);
        }
        let names = Vec::from_iter(self.open_offers(observation).iter().map(|offer| offer.name));
        match file.turns.is_some() && !names.is_empty() {
            true => format!("Your orders ({}): ", names.join(", ")),
            false => "Your orders: ".into(),
        }
    }

    fn read(&mut self, scene: &Scene, typed: &str) -> Result<Reply, String> {
        let line = typed.trim().to_lowercase();
        let (is_command, begins_day) =
            (self.action(&line).is_none(), scene.observation.turn() == 1);
        match line.as_str() {
            "" => return Ok(if begins_day { Reply::Wait(1) } else { Reply::Orders(Vec::new()) }),
            "q" | "quit" if is_command => return Ok(Reply::Quit),
            "?" | "help" if is_command => {
                self.instruct(scene.talk, scene.observation.day_limit);
                return Ok(Reply::Prompt);
            }
            "a" | "again" if is_command && begins_day => {}
            "again" if is_command => {
                return Err("That repeats only the orders that begin a day.".into());
            }
            _ if begins_day => self.last = self.orders(&line, scene)?,
            _ => return self.orders(&line, scene).map(Reply::Orders),
        }
        Ok(Reply::Orders(self.last.clone()))
    }

    fn end(&mut self, scene: &Scene, result: &RunResult) {
        scene.talk.tell_ending(scene.row.schema, result, "You are ruined.");
        let mut says = self.game.file.all_steps().flat_map(|step| &step.says);
        if says.any(|(audience, _)| *audience == Audience::Afterwards) {
            scene.talk.heading(if self.remarks.is_empty() {
                "There is no remark on your play."
            } else {
                "On your play:"
            });
            self.remarks.iter().for_each(|remark| scene.talk.say(remark));
        }
    }
}

impl FileScript {
    fn offers(&self) -> Vec<Offer<'_>> {
        let file = &self.game.file;
        let bets = file.bets.iter().map(|bet| Offer { name: &bet.name.text, about: &bet.about });
        let actions =
            file.actions.iter().map(|own| Offer { name: &own.name.text, about: &own.about });
        bets.chain(actions).collect()
    }

    /// Those that can be ordered now.
    fn open_offers(&self, observation: &Observation) -> Vec<Offer<'_>> {
        let file = &self.game.file;
        let is_open =
            |offer: &Offer| match file.actions.iter().find(|own| own.name.text == offer.name) {
                Some(action) => {
                    let field = action.open_name().and_then(|name| observation.schema.field(&name));
                    field.is_none_or(|field| observation.number(field, 0) != 0.0)
                }
                None => observation.turn() == 1,
            };
        self.offers().into_iter().filter(is_open).collect()
    }

    /// What a strategy reads of the states and the luck.
    fn position(&self, observation: &Observation) -> String {
        let (file, schema) = (&self.game.file, observation.schema);
        let declared =
            file.states.all.iter().chain(&file.draws).filter(|declared| declared.is_shown);
        let mut names = Vec::from_iter(declared.map(|declared| declared.name.text.clone()));
        for Name { text, .. } in &file.shown {
            let entries = (0..).map(|position| List::entry_name(text, position));
            names.extend(
                [text.clone()]
                    .into_iter()
                    .chain(entries.take_while(|entry| schema.field(entry).is_some())),
            );
        }
        let fields = names.iter().filter_map(|name| schema.field(name));
        Vec::from_iter(
            fields.map(|field| {
                format!("{} {}", field.name, brief_number(observation.number(field, 0)))
            }),
        )
        .join(", ")
    }

    fn action(&self, typed: &str) -> Option<usize> {
        let offer =
            self.offers().into_iter().find(|offer| offer.name.eq_ignore_ascii_case(typed))?;
        self.game.schema.action(offer.name)
    }

    fn instruct(&self, talk: &Conversation, day_limit: u32) {
        let offers = self.offers();
        talk.say(&self.game.file.about);
        let rules = self.game.rules.resolved(&self.game.file);
        let rules = rules.entries().unwrap_or_default().iter();
        let rules = rules.filter_map(|rule| Some(format!("{} {}", rule.key, rule.text().ok()?)));
        talk.say(&text::printable(&format!("The rules: {}.", Vec::from_iter(rules).join(", "))));
        talk.tell_day_limit(day_limit);
        let (plain, described): (Vec<_>, Vec<_>) =
            offers.iter().partition(|offer| offer.about.is_empty());
        if let Some(Offer { name: first, .. }) = offers.first() {
            let time = if self.game.file.turns.is_some() { "turn" } else { "day" };
            talk.say(&format!("Each {time}, type your orders on one line, such as: {first} 5"));
        }
        described.iter().for_each(|Offer { name, about }| talk.say(&format!("  {name}: {about}")));
        if !plain.is_empty() {
            let names = Vec::from_iter(plain.iter().map(|offer| offer.name)).join(", ");
            let also = if described.is_empty() { "" } else { "also " };
            talk.say(&format!("You can {also}order: {names}."));
        }
        talk.say(
            "Press Enter to give no orders. Type again to repeat your last ones, help to see \
             this, or quit.",
        );
    }

    /// Reads names, each with its amount. The name may be left out where there is only one, and in a
    /// turn its first letters will do.
    fn orders(&self, typed: &str, scene: &Scene) -> Result<Vec<ChosenAction>, String> {
        let (mut words, offers, cash) =
            (split(typed), self.open_offers(scene.observation), &scene.row.amount("cash"));
        for word in words
            .iter_mut()
            .filter(|word| self.game.file.turns.is_some() && self.action(word).is_none())
        {
            let mut begun =
                offers.iter().filter(|offer| offer.name.to_lowercase().starts_with(&**word));
            if let (Some(only), None, false) =
                (begun.next(), begun.next(), ["y", "n", "no", "max"].contains(&&**word))
            {
                *word = only.name.to_owned();
            }
        }
        let (mut words, mut orders) = (words.iter().peekable(), Vec::<ChosenAction>::new());
        while let Some(&word) = words.peek() {
            let action = match (self.action(word), &offers[..]) {
                (Some(_), _)
                    if offers.iter().all(|offer| !offer.name.eq_ignore_ascii_case(word)) =>
                {
                    return Err(format!("You cannot order {word} now."));
                }
                (Some(action), _) => {
                    words.next();
                    action
                }
                (None, [only]) if orders.is_empty() => self.action(only.name).unwrap_or_default(),
                _ => {
                    let error =
                        Error::unknown("order", word, offers.iter().map(|offer| offer.name));
                    return Err(text::printable(&format!("That is an {}.", error.brief())));
                }
            };
            let amount = words.next_if(|word| self.action(word).is_none());
            let amount = self.amount(action, amount.map(String::as_str), cash)?;
            if orders.iter().any(|order| order.action == action) {
                return Err(format!("{} is there twice.", self.game.schema.actions[action].name));
            }
            orders.push(ChosenAction::new(action, amount));
        }
        Ok(orders)
    }

    fn amount(
        &self,
        action: usize,
        typed: Option<&str>,
        cash: &Amount,
    ) -> Result<Fraction, String> {
        let action = &self.game.schema.actions[action];
        let is_flag =
            self.game.file.actions.iter().any(|own| own.is_flag && own.name.text == action.name);
        let typed = match typed {
            None | Some("y" | "yes" | "true") if is_flag => return Ok(whole(1)),
            Some("n" | "no" | "false") if is_flag => return Ok(Fraction::zero()),
            None => return Err(format!("Please give an amount, such as: {} 5", action.name)),
            Some(typed) => typed,
        };
        let amount = match (amounts::read(typed)?, action.kind) {
            (Typed::Share(share), Kind::Money) => {
                (share * whole(cash.to_big())).floor() / whole(Currency::Cents.per_dollar())
            }
            (Typed::Number(number), _) | (Typed::Share(number), Kind::Number) => number,
            (Typed::Share(_), _) => return Err("Please give a number, or max.".into()),
            (Typed::Most, _) => whole(CEILING_CENTS),
        };
        match action.kind {
            _ if amount.is_negative() && action.allowed.low >= 0.0 => {
                Err(format!("{} cannot be negative.", action.name))
            }
            Kind::Count if !amount.is_integer() => Err(format!("{} must be whole.", action.name)),
            Kind::Money => amounts::exact(&amount, Currency::Cents).map(|_| amount),
            _ => Ok(amount),
        }
    }
}

/// The words of a line. A comma parts them too, unless it stands between digits.
fn split(typed: &str) -> Vec<String> {
    let letters: Vec<char> = typed.chars().collect();
    let is_digit = |at: usize| letters.get(at).is_some_and(char::is_ascii_digit);
    let spaced = letters.iter().enumerate().map(|(at, &letter)| match letter {
        ',' if is_digit(at.wrapping_sub(1)) && is_digit(at + 1) => letter,
        ',' | ';' | '=' | ':' => ' ',
        _ => letter,
    });
    String::from_iter(spaced).split_whitespace().map(str::to_owned).collect()
}
