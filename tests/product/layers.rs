//! Imports point one way: the order of the folders in `docs/architecture.md` is true, and no
//! modules within a folder form a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A module, as the names on the way to it.
type Module = Vec<String>;

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(folder) => folder.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => {
            path.extension().is_some_and(|it| it == "rs").then_some(path).into_iter().collect()
        }
    }
}

/// The paths that `text` starts with: one, or several where it has braces.
fn paths(text: &str) -> Vec<Module> {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(text.len());
    let stem: Module =
        text[..end].split("::").filter(|it| !it.is_empty()).map(Into::into).collect();
    let Some(list) = text[end..].strip_prefix('{').filter(|_| text[..end].ends_with("::")) else {
        return vec![stem];
    };
    let items = list.split('}').next().unwrap().split(',').flat_map(|item| paths(item.trim()));
    items.map(|item| [stem.clone(), item].concat()).collect()
}

/// What the code of `module` names by a `crate::` or `super::` path, in a `use` or in line.
fn imports(module: &Module, source: &str) -> Vec<Module> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = Vec::from_iter(code.lines().map(|line| line.split("//").next().unwrap())).join("\n");
    let mut found = Vec::new();
    for (root, base) in [("crate::", &[][..]), ("super::", &module[..module.len() - 1])] {
        for (at, _) in code.match_indices(root).filter(|(at, _)| !code[..*at].ends_with("::")) {
            found.extend(paths(&code[at..]).iter().map(|path| [base, &path[1..]].concat()));
        }
    }
    found
}

/// Each module with each of its imports.
fn all_imports() -> Vec<(Module, Module)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut pairs = Vec::new();
    for path in sources(root.clone()) {
        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        let names = inside.iter().map(|name| name.to_str().unwrap().to_owned());
        let module: Module = names.filter(|name| name != "mod").collect();
        let is_outside = |name: &String| ["lib", "main", "fuzzing", "testing"].contains(&&**name);
        if !is_outside(&module[0]) && !module.contains(&"tests".into()) {
            let source = std::fs::read_to_string(&path).unwrap();
            pairs.extend(
                imports(&module, &source)
                    .into_iter()
                    .filter(|it| !is_outside(&it[0]))
                    .map(|it| (module.clone(), it)),
            );
        }
    }
    pairs
}

#[test]
fn paths_are_found_in_line_and_in_braces() {
    let source = "use crate::{a::b, c};\nuse super::d;\nfn f() { crate::e::f(1) } // crate::g";
    let found = imports(&vec!["x".into(), "y".into()], source);
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.join("::"))), ["a::b", "c", "e::f", "x::d"]);
}

#[test]
fn a_folder_imports_only_from_those_before_it() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/architecture.md");
    let page = std::fs::read_to_string(page).unwrap();
    let folders: Vec<&str> = page
        .lines()
        .filter_map(|row| Some(row.strip_prefix("| `src/")?.split_once("/`")?.0))
        .collect();
    let place = |module: &Module| {
        let found = folders.iter().position(|folder| *folder == module[0]);
        found.unwrap_or_else(|| panic!("the map lacks `{}`", module[0]))
    };
    for (module, import) in all_imports() {
        assert!(place(&import) <= place(&module), "{module:?} imports {import:?}");
    }
}

#[test]
fn the_modules_of_a_folder_form_no_circle() {
    let mut edges: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, import) in all_imports() {
        if let ([folder, from, ..], [other, to, ..]) = (&module[..], &import[..])
            && folder == other
            && from != to
        {
            edges.entry(module[..2].to_vec()).or_default().insert(import[..2].to_vec());
        }
    }
    while let Some(leaf) =
        edges.keys().find(|&it| edges[it].iter().all(|to| !edges.contains_key(to)))
    {
        edges.remove(&leaf.clone());
    }
    assert!(edges.is_empty(), "these are in a circle, or import one: {edges:?}");
}
