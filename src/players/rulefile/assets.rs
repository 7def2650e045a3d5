//! [`AssetIndex`]: each asset's fields and actions by their plain names, at a cost that does not grow
//! with the number of assets.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::formats::document::Node;
use crate::sim::game::{Field, Schema};

pub struct AssetIndex<'a> {
    schema: &'a Schema,
    /// Each by the asset's name and its own. They are empty with one asset, whose names are plain.
    fields: FxHashMap<(&'a str, &'a str), &'a Field>,
    actions: FxHashMap<(&'a str, &'a str), usize>,
}

impl<'a> AssetIndex<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        let has_several = schema.assets.len() > 1;
        let fields = schema.fields.iter().take_while(|_| has_several);
        let actions = schema.actions.iter().take_while(|_| has_several).enumerate();
        Self {
            schema,
            fields: fields.filter_map(|field| Some((field.name.split_once('.')?, field))).collect(),
            actions: actions
                .filter_map(|(at, action)| Some((action.name.split_once('.')?, at)))
                .collect(),
        }
    }

    /// The field `name` of one of several assets.
    pub fn field(&self, asset: usize, name: &'_ str) -> Option<&'a Field> {
        self.fields.get(&(&*self.schema.assets[asset], name)).copied()
    }

    /// The place among the game's actions of the one that the key of `entry` names for `asset`.
    pub fn action(&self, asset: usize, entry: &Node) -> Result<usize> {
        let Schema { actions, assets, .. } = self.schema;
        let found = match assets.len() {
            1 => self.schema.action(&entry.key),
            _ => self.actions.get(&(&*assets[asset], &*entry.key)).copied(),
        };
        found.ok_or_else(|| {
            let first = actions[..actions.len() / assets.len()].iter();
            let known = first.filter_map(|action| action.name.rsplit('.').next());
            Error::unknown("action", &entry.key, known).at(&entry.key_place)
        })
    }
}
