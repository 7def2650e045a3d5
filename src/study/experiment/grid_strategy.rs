//! A strategy in a grid. Its label must not give a value for a key that varies.

use super::Varied;
use crate::sim::strategy::Spec;

/// A strategy, without its values for the keys that vary.
pub struct GridStrategy {
    pub spec: Spec,
    /// As the scenario first names it.
    pub given: Spec,
    /// Whether it has each key as a parameter.
    pub takes: Vec<bool>,
}

/// Whether the label is just the spec as typed.
pub fn has_no_label(spec: &Spec) -> bool {
    let squeezed = |text: &str| text.replace(' ', "").trim_end_matches(':').to_owned();
    let tail = spec.label.strip_suffix(&spec.arguments).unwrap_or_default();
    // A saved scenario names the copy of a rule file, under the label of the original.
    squeezed(&spec.label) == squeezed(&spec.unlabelled())
        || !spec.arguments.is_empty() && tail.trim_end().ends_with(':')
        || spec.label.ends_with(&format!("/{}", spec.name))
}

/// `spec` without the `keys` that it `takes`.
pub fn without(spec: &Spec, keys: &[Varied], takes: &[bool]) -> Spec {
    if !takes.contains(&true) {
        return spec.clone();
    }
    let mut kept = Vec::new();
    let mut is_varied = false;
    for piece in spec.arguments.split(',').filter(|piece| !piece.trim().is_empty()) {
        // A piece without a key is the rest of a number such as 1,000.
        if let Some((key, _)) = piece.split_once('=') {
            is_varied = keys.iter().any(|varied| varied.key == key.trim());
        }
        kept.extend((!is_varied).then_some(piece.trim()));
    }
    let arguments = kept.join(",");
    let mut label = spec.label.clone();
    if has_no_label(spec) {
        let name =
            label.strip_suffix(&spec.arguments).unwrap_or(&label).trim_end_matches([' ', ':']);
        label = Spec { name: name.to_owned(), arguments: arguments.clone(), ..spec.clone() }
            .unlabelled();
    }
    Spec { label, arguments, ..spec.clone() }
}
