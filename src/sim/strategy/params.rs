//! A strategy's parameters: its own, and those that every strategy takes.

use crate::base::error::{Error, Result};
use crate::base::money::{Amount, whole};
use crate::base::text;
use crate::formats::document::Node;
use crate::sim::game::Schema;

const QUIT_DOWN: &str = "quit_down";
const QUIT_UP: &str = "quit_up";

#[derive(Clone)]
pub struct Params {
    numbers: Vec<Node>,
    /// What [`Self::EACH`] is for each asset, if the strategy has that parameter.
    pub of_assets: Vec<Node>,
    /// The game's choice to play where the strategy names none.
    pub choice: usize,
    /// The strategy quits once worth is at or below this.
    pub quit_below: Option<Amount>,
    /// The strategy quits once worth is at or above this.
    pub quit_above: Option<Amount>,
}

impl Params {
    /// Stands for each asset of the game. As a parameter, it is one for each, under the asset's name.
    /// Its default is split evenly among them, unless some are given: then the others are 0.
    pub const EACH: &str = "each";

    /// Every parameter of a strategy whose own are `defaults`.
    pub fn names<'a>(defaults: &'a [Node], schema: &'a Schema) -> Vec<&'a str> {
        let mut names: Vec<&str> = defaults.iter().map(|default| default.key.as_str()).collect();
        if let Some(at) = names.iter().position(|&name| name == Self::EACH)
            && !schema.assets.is_empty()
        {
            names.splice(at..=at, schema.assets.iter().map(String::as_str));
        }
        for common in
            schema.choices.iter().map(|choices| choices.name.as_str()).chain([QUIT_DOWN, QUIT_UP])
        {
            if !names.contains(&common) {
                names.push(common);
            }
        }
        names
    }

    /// The parameter that a `key` sets, which may be one entry of a list: `tags[3]`.
    pub fn name_in(key: &str) -> &str {
        key.split('[').next().unwrap_or(key)
    }

    /// `defaults`, overridden by what a spec has `given`.
    pub fn new(defaults: &[Node], given: &[Node], schema: &Schema) -> Result<Self> {
        let names = Self::names(defaults, schema);
        let mut all = Node::of_table("params", defaults.to_vec());
        for param in given {
            // A ticker may be typed as it is written.
            let plain = (!names.contains(&&*param.key)).then(|| text::name_of_ticker(&param.key));
            let of_asset = plain.filter(|plain| schema.assets.contains(plain));
            let of_asset = of_asset.map(|key| Node { key, ..param.clone() });
            let param = of_asset.as_ref().unwrap_or(param);
            let name = Self::name_in(&param.key);
            if !names.contains(&name) {
                return Err(Error::unknown("parameter", name, &names).at(&param.place));
            }
            if name == param.key {
                all.insert(param.clone())?
            } else {
                all.set(&param.key, param.clone())?
            }
        }
        let mut of_assets = Vec::new();
        if let Some(each) = all.get(Self::EACH).filter(|_| !schema.assets.is_empty()) {
            if let Some(own) = defaults
                .iter()
                .find(|own| schema.assets.contains(&own.key) && own.key != Self::EACH)
            {
                let error = Error::input(format!("`{}` is both a parameter and an asset", own.key));
                return Err(error.at(&own.key_place).help("give the asset another `name`"));
            }
            let is_split = schema.assets.iter().all(|asset| all.get(asset).is_none());
            let part = each.number()? * whole(u8::from(is_split)) / whole(schema.assets.len());
            let given =
                |asset: &String| all.get(asset).cloned().unwrap_or(Node::of_number(asset, &part));
            of_assets.extend(schema.assets.iter().map(given));
            all.entries_mut()?
                .retain(|param| param.key != Self::EACH && !schema.assets.contains(&param.key));
        }
        let mut choice = 0;
        if let Some(choices) = &schema.choices
            && let Some(named) = all.get(&choices.name)
        {
            choice = choices.index(named.text()?).map_err(|error| error.at(&named.place))?;
            all.entries_mut()?.retain(|param| param.key != choices.name);
        }
        let distance = |node: &Node| match node.money(schema.currency)? {
            amount if amount.is_negative() => {
                Err(node.error("cannot be negative").help("give the distance from the start"))
            }
            amount => Ok(amount),
        };
        Ok(Self {
            choice,
            of_assets,
            quit_below: all.read(QUIT_DOWN, distance)?.map(|distance| &schema.start - &distance),
            quit_above: all.read(QUIT_UP, distance)?.map(|distance| &schema.start + &distance),
            numbers: all.entries()?.to_vec(),
        })
    }

    /// All but the choice and those of the assets.
    pub fn numbers(&self) -> &[Node] {
        &self.numbers
    }

    pub fn number(&self, name: &str) -> Result<&Node> {
        let found = self.numbers.iter().find(|param| param.key == name);
        found.ok_or_else(|| {
            Error::unknown("parameter", name, self.numbers.iter().map(|param| &param.key))
        })
    }

    pub fn should_quit(&self, worth: &Amount) -> bool {
        self.quit_below.as_ref().is_some_and(|low| worth <= low)
            || self.quit_above.as_ref().is_some_and(|high| worth >= high)
    }
}
