//! Imports point one way: the map in `docs/architecture.md` is true.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(folder) => folder.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => {
            path.extension().is_some_and(|it| it == "rs").then_some(path).into_iter().collect()
        }
    }
}

#[test]
fn a_module_imports_only_from_the_layers_before_its_own() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let layers: BTreeMap<&str, u32> = (page.lines())
        .filter_map(|row| {
            let (layer, rest) = row.strip_prefix("| ")?.split_once(" | `")?;
            Some((rest.split_once('`')?.0, layer.parse().ok()?))
        })
        .collect();
    for path in sources(root.join("src")) {
        let inside = path.strip_prefix(root.join("src")).unwrap().to_str().unwrap();
        let module = inside.split(['/', '\\', '.']).next().unwrap();
        if ["lib", "main", "fuzzing", "testing"].contains(&module) || inside.contains("tests") {
            continue;
        }
        let own = layers.get(module).unwrap_or_else(|| panic!("the map lacks `{module}`"));
        let source = std::fs::read_to_string(&path).unwrap();
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for import in code.split("use crate::").skip(1).map(|rest| rest.split(';').next().unwrap())
        {
            let names = import.trim_matches(['{', '}']).split(", ");
            for name in names.take(if import.starts_with('{') { usize::MAX } else { 1 }) {
                let name = name.split("::").next().unwrap();
                let is_earlier = layers.get(name).is_some_and(|layer| layer < own);
                assert!(is_earlier || name == module, "{inside} imports `{name}`");
            }
        }
    }
}
