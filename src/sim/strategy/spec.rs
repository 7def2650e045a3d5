//! How a strategy is named: `[LABEL=]NAME[:KEY=VALUE,...]`.

use crate::base::error::{Error, Place, Result};
use crate::formats::document::{Folder, Node, Value};

#[derive(Clone, Debug)]
pub struct Spec {
    pub label: String,
    /// A built-in name, a rule file's path or `exec`.
    pub name: String,
    /// All that follows the name's colon, as typed.
    pub arguments: String,
    pub place: Place,
    pub folder: Folder,
    /// Whether a mistake in its file costs only its own figures, as for an entry of a tournament.
    pub may_fail: bool,
}

impl Spec {
    /// The name that stands for whoever is at the keyboard.
    pub const PERSON: &str = "human";

    /// Reads a string, or a table `{ label, spec }` for a label that a string cannot hold.
    pub fn read(node: &Node) -> Result<Self> {
        if let Value::Table(_) = node.value {
            node.allow_keys(&["label", "spec", "may_fail"])?;
            let label = node.require("label", "\"mine\"")?.text()?.to_owned();
            let may_fail = node.read("may_fail", Node::flag)?.unwrap_or(false);
            return Ok(Self {
                label,
                may_fail,
                ..Self::read(node.require("spec", "\"flat:stake=5\"")?)?
            });
        }
        let typed = node.text()?.trim();
        let is_drive = |at: usize| {
            typed[at + 1..].starts_with('\\') || typed[at + 1..].starts_with('/') && at == 1
        };
        let colon = typed.match_indices(':').map(|(at, _)| at).find(|&at| !is_drive(at));
        let (head, arguments) = colon.map_or((typed, ""), |at| (&typed[..at], &typed[at + 1..]));
        let (label, name) = head.rsplit_once('=').unwrap_or((typed, head));
        let [label, name, arguments] = [label, name, arguments].map(|part| part.trim().to_owned());
        if label.is_empty() || name.is_empty() {
            let error = Error::input(format!("`{typed}` does not name a strategy")).at(&node.place);
            return Err(
                error.help("write [LABEL=]NAME[:KEY=VALUE,...], such as mine=martingale:base=5")
            );
        }
        Ok(Self {
            label,
            name,
            arguments,
            place: node.place.clone(),
            folder: node.folder.clone(),
            may_fail: false,
        })
    }

    pub fn typed(typed: &str) -> Result<Self> {
        Self::read(&Node::of_text("", typed))
    }

    /// The arguments as parameters.
    pub fn params(&self) -> Result<Vec<Node>> {
        let mut pairs: Vec<(&str, String)> = Vec::new();
        let mut keys = rustc_hash::FxHashSet::default();
        for piece in self.arguments.split(',').filter(|piece| !piece.trim().is_empty()) {
            let problem = match (piece.split_once('='), pairs.last_mut()) {
                (None, Some((_, value)))
                    if piece.starts_with(|c: char| c.is_ascii_digit())
                        || value.matches('[').count() > value.matches(']').count() =>
                {
                    // A comma between thousands, or within a list.
                    value.extend([",", piece]);
                    continue;
                }
                (None, _) => format!("`{piece}` has no value"),
                (Some((key, value)), _) => {
                    if keys.insert(key.trim()) {
                        pairs.push((key.trim(), value.to_owned()));
                        continue;
                    }
                    format!("`{key}` is given twice")
                }
            };
            return Err(Error::input(problem)
                .at(&self.place)
                .help("write each parameter once, as KEY=VALUE"));
        }
        let node = |(key, value): (&str, String)| Node {
            folder: self.folder.clone(),
            ..Node::typed(key, &value, &self.place)
        };
        Ok(pairs.into_iter().map(node).collect())
    }

    pub fn is_person(&self) -> bool {
        self.name.eq_ignore_ascii_case(Self::PERSON)
    }

    /// The spec without its label.
    pub fn unlabelled(&self) -> String {
        let colon = if self.arguments.is_empty() { "" } else { ":" };
        format!("{}{colon}{}", self.name, self.arguments)
    }

    /// The shortest form that [`Self::read`] reads as this spec.
    pub fn to_node(&self) -> Node {
        let bare = self.unlabelled();
        let is_this = |node: &Node| {
            Self::read(node).is_ok_and(|spec| spec.label == self.label && spec.unlabelled() == bare)
        };
        let strings =
            [bare.clone(), format!("{}={bare}", self.label)].map(|text| Node::of_text("", &text));
        let table = || {
            let may_fail = Node { value: Value::Flag(true), ..Node::of_text("may_fail", "") };
            let names = [Node::of_text("label", &self.label), Node::of_text("spec", &bare)];
            Node::of_table("", names.into_iter().chain(self.may_fail.then_some(may_fail)))
        };
        strings.into_iter().find(|node| !self.may_fail && is_this(node)).unwrap_or_else(table)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str) -> Spec {
        Spec::typed(typed).unwrap()
    }

    #[test]
    fn specs_split_into_label_name_and_arguments() {
        let table = [
            ("flat:stake=5", ["flat:stake=5", "flat", "stake=5"]),
            ("mine=my.toml:base=2", ["mine", "my.toml", "base=2"]),
            ("=1+1=flat", ["=1+1", "flat", ""]),
            (r"C:\bots\a.toml:x=1", [r"C:\bots\a.toml:x=1", r"C:\bots\a.toml", "x=1"]),
            ("py=exec:/bin/bot --x=1:2", ["py", "exec", "/bin/bot --x=1:2"]),
        ];
        for (typed, parts) in table {
            let spec = read(typed);
            assert_eq!([&spec.label, &spec.name, &spec.arguments], parts);
        }
    }

    #[test]
    fn a_comma_may_group_thousands() {
        let params = read("flat:stake=$1,000,quit_up=5").params().unwrap();
        assert_eq!(
            params.iter().map(|param| param.text().unwrap()).collect::<Vec<_>>(),
            ["$1,000", "5"]
        );
    }

    #[test]
    fn any_label_survives_being_written() {
        let spec = Spec { name: "a.toml".into(), ..read("../a.toml:x=1") };
        let again = Spec::read(&spec.to_node()).unwrap();
        assert_eq!(
            (again.label.as_str(), again.unlabelled().as_str()),
            ("../a.toml:x=1", "a.toml:x=1")
        );
    }
}
