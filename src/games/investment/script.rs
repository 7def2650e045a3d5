//! The investment game for a person, and its days in words.

use std::sync::Arc;

use anstyle::Style;

use super::action::Action;
use super::game::Investment;
use super::state::{CASH, GOLD, LOAN_LEFT, REAL_ESTATE, State};
use super::terms::{self, Prices, Ranges};
use crate::base::error::Result;
use crate::base::money::{Amount, Currency, brief, things, whole};
use crate::base::text;
use crate::formats::document::Node;
use crate::players::person::{
    ChosenAction, Conversation, Host, Question, Reply, Scene, Script, amounts, downcast,
};
use crate::players::replay::{DayRow, HEADING, news_line};
use crate::sim::game::{End, RunResult};

pub const HOST: Host = Host {
    question,
    script: |game| Box::new(InvestmentScript { game: downcast(game), day: 0, told: 0 }),
    in_steps: true,
    words,
};

const ONE: Amount = Amount::new(1);
const DAYS_AT_ONCE: u32 = 10;
const INVALID: &str = "That choice is invalid. Please type a number from 1 to 7, or quit.";

#[derive(Clone, Copy)]
enum MenuItem {
    Act(Action),
    EndDays(u32),
}

const MENU: [(&str, MenuItem); 7] = [
    ("Buy real estate", MenuItem::Act(Action::BuyRealEstate)),
    ("Loan real estate", MenuItem::Act(Action::Loan)),
    ("Sell real estate", MenuItem::Act(Action::SellRealEstate)),
    ("Invest in gold", MenuItem::Act(Action::BuyGold)),
    ("Sell gold", MenuItem::Act(Action::SellGold)),
    ("End the day", MenuItem::EndDays(1)),
    ("End the day x10", MenuItem::EndDays(DAYS_AT_ONCE)),
];

/// The first of the three amounts that `rules` leave out, in a range that suits the other two.
fn question(rules: &Node) -> Result<Option<Question>> {
    let ranges = Ranges::read(rules)?;
    let given = |key| rules.read(key, terms::amount);
    let question = match (given("start")?, given("maintaining")?, given("target")?) {
        (None, maintaining, target) => {
            let (least, most) = ranges.start.clone().into_inner();
            let least = least.max(maintaining.unwrap_or(ranges.maintaining(&most).start().clone()));
            let most = target.unwrap_or(ranges.target(&least).end().clone()).min(most);
            let meaning = "In this game you grow your bank savings to a target. First, set it up.";
            Question { key: "start", title: "Starting balance", meaning, range: least..=most }
        }
        (Some(start), None, _) => Question {
            key: "maintaining",
            title: "Maintaining balance",
            meaning: "You lose if a day starts with your savings at or below this balance.",
            range: ranges.maintaining(&start),
        },
        (Some(start), _, None) => Question {
            key: "target",
            title: "Target",
            meaning: "You win if a day starts with your savings at or above the target.",
            range: ranges.target(&start),
        },
        _ => return Ok(None),
    };
    // With nothing to choose from, reading the rules says what is wrong.
    Ok(Some(question).filter(|question| !question.range.is_empty()))
}

struct InvestmentScript {
    game: Arc<Investment>,
    /// The last day that was announced, and how much of its news has been told.
    day: u32,
    told: usize,
}

impl Script for InvestmentScript {
    fn welcome(&self, talk: &Conversation, day_limit: u32) {
        let goal = &self.game.goal;
        talk.heading("Welcome to the investment game!");
        talk.say(&format!(
            "Grow your bank savings from {} to {}, and start every day with more than {}. Only \
             the savings count, not real estate or gold. Each day, do as much as you like, then \
             end it. Events change your savings in the morning and in the evening. To leave \
             early, type quit.",
            brief(&goal.start),
            brief(&goal.target),
            brief(&goal.maintaining)
        ));
        talk.tell_day_limit(day_limit);
    }

    fn tell_news(&mut self, scene: &Scene) {
        self.tell_events(scene);
        if scene.observation.day > self.day {
            (self.day, self.told) = (scene.observation.day, 0);
            scene.talk.heading(&format!("Day {}", text::grouped(self.day)));
            self.tell_events(scene);
        }
    }

    fn show_position(&self, scene: &Scene) -> String {
        let Scene { talk, observation, .. } = scene;
        self.show_menu(talk, &State::seen(observation.view, observation.lane));
        "Your choice (1 to 7): ".into()
    }

    fn read(&mut self, scene: &Scene, typed: &str) -> Result<Reply, String> {
        let number = typed.parse::<usize>().ok();
        Ok(match number.and_then(|number| MENU.get(number.checked_sub(1)?)) {
            Some(&(_, MenuItem::EndDays(days))) => Reply::Wait(days),
            Some(&(_, MenuItem::Act(action))) => match self.count(action, scene) {
                None => Reply::Quit,
                Some(count) if count.is_zero() => Reply::Position,
                Some(count) => {
                    Reply::Orders(vec![ChosenAction::new(action as usize, whole(count.to_big()))])
                }
            },
            None if typed.eq_ignore_ascii_case("quit") => Reply::Quit,
            None => return Err(INVALID.into()),
        })
    }

    fn end(&mut self, scene: &Scene, result: &RunResult) {
        let Scene { talk, observation, .. } = scene;
        self.tell_events(scene);
        let ruin = format!(
            "Your savings of {} are not above the maintaining balance of {}.",
            brief(&observation.view.exact(observation.lane, CASH)),
            brief(&self.game.goal.maintaining)
        );
        talk.tell_ending(observation.schema, result, &ruin);
        if result.end == End::Quit && self.told > 0 {
            talk.say(&format!("Day {} was not ended, so it does not count.", self.day));
        }
    }
}

impl InvestmentScript {
    /// Tells the events of the announced day that have not been told.
    fn tell_events(&mut self, Scene { talk, observation, .. }: &Scene) {
        let news =
            observation.view.news(observation.lane).iter().filter(|news| news.day == self.day);
        for news in news.skip(self.told) {
            let (style, line) = news_line(news, Currency::Units);
            talk.show(style, &line);
            self.told += 1;
        }
    }

    fn show_menu(&self, talk: &Conversation, state: &State) {
        let Investment { goal, prices, .. } = &*self.game;
        let [cash, maintaining, target] =
            [&state[CASH], &goal.maintaining, &goal.target].map(brief);
        talk.heading(&format!("Bank savings {cash}"));
        talk.say(&format!("Maintaining balance {maintaining}, target {target}"));
        let holdings = holdings([REAL_ESTATE, GOLD, LOAN_LEFT].map(|slot| state[slot].clone()));
        talk.say(&format!("Holdings: {holdings}"));
        let rows = MENU.iter().zip(1..).map(|(&(title, choice), number)| {
            let (is_open, terms) = match choice {
                MenuItem::Act(action) => {
                    (!action.most(state, prices).is_zero(), offer(action, prices))
                }
                MenuItem::EndDays(_) => (true, String::new()),
            };
            let style = if is_open { Style::new() } else { Style::new().dimmed() };
            (style, [format!("  {number}"), title.to_owned(), terms])
        });
        talk.table(&rows.collect::<Vec<_>>(), [false; 3]);
    }

    /// How many times over to do `action`; 0 goes back to the menu.
    fn count(&self, action: Action, scene: &Scene) -> Option<Amount> {
        let Scene { talk, observation, .. } = scene;
        if let Some(why) = self.game.refusal(observation.view, action, &ONE) {
            talk.warn(&why);
            return Some(Amount::ZERO);
        }
        if !matches!(action, Action::BuyGold | Action::SellGold) {
            return Some(ONE);
        }
        let state = State::seen(observation.view, observation.lane);
        let most = action.most(&state, &self.game.prices);
        let prompt = format!("How many bars (up to {}, or 0 to go back): ", text::grouped(&most));
        talk.ask_until(&prompt, |typed| match amounts::count(typed, "bars", &most)? {
            count if count <= most => Ok(count),
            _ if action == Action::BuyGold => {
                Err(format!("That is too many. You can afford {}.", things(&most, "bar")))
            }
            _ => Err(format!("That is too many. You own {}.", things(&most, "bar"))),
        })
    }
}

fn offer(action: Action, prices: &Prices) -> String {
    let price = brief(action.price(prices));
    match action {
        Action::BuyRealEstate => format!("{price} a unit, once a day"),
        Action::SellRealEstate => format!("{price} a unit"),
        Action::BuyGold | Action::SellGold => format!("{price} a bar"),
        Action::Loan => {
            let payments = things(&prices.loan_payments, "daily payment");
            format!("{price} now, then {payments} of {}", brief(&prices.loan_payment))
        }
    }
}

fn holdings([units, bars, payments]: [Amount; 3]) -> String {
    let owned =
        format!("{} of real estate, {} of gold", things(&units, "unit"), things(&bars, "bar"));
    match payments.is_zero() {
        true => owned,
        false => format!("{owned}, a loan with {} to go", things(&payments, "payment")),
    }
}

/// For a replay.
fn words(row: &DayRow) -> Vec<(Style, String)> {
    if row.day == 0 {
        return vec![(Style::new(), format!("Start with {} in the bank", row.shown("cash")))];
    }
    let held = ["real_estate", "gold", "loan_left"].map(|column| row.amount(column));
    let has_any = held.iter().any(|count| !count.is_zero());
    let held = has_any.then(|| format!("  Worth {} with {}", row.shown("worth"), holdings(held)));
    let held = held.map(|line| (Style::new(), line));
    [(HEADING, row.title())].into_iter().chain(row.news()).chain(held).collect()
}
