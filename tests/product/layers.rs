//! Imports point one way: the order of the folders in `docs/architecture.md` is true, and neither
//! the modules within a folder nor any files form a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A module, as the names on the way to it.
type Module = Vec<String>;

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(folder) => folder.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => path
            .extension()
            .is_some_and(|extension| extension == "rs")
            .then_some(path)
            .into_iter()
            .collect(),
    }
}

/// The paths that `text` starts with: one, or several where it has braces.
fn paths(text: &str) -> Vec<Module> {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(text.len());
    let stem: Module =
        text[..end].split("::").filter(|name| !name.is_empty()).map(Into::into).collect();
    let Some(list) = text[end..].strip_prefix('{').filter(|_| text[..end].ends_with("::")) else {
        return vec![stem];
    };
    let items = list.split('}').next().unwrap().split(',').flat_map(|item| paths(item.trim()));
    items.map(|item| [stem.clone(), item].concat()).collect()
}

/// The code of each file, without its comments and its tests.
fn crate_files() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = BTreeMap::new();
    for path in sources(root.clone()) {
        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        let names = inside.iter().map(|name| name.to_str().unwrap().to_owned());
        let module: Module = names.filter(|name| name != "mod").collect();
        let is_outside = ["lib", "main", "fuzzing", "testing"].contains(&&*module[0]);
        if !is_outside && !module.contains(&"tests".into()) {
            let source = std::fs::read_to_string(&path).unwrap();
            let lines = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = Vec::from_iter(lines.map(|line| line.split("//").next().unwrap()));
            files.insert(module, code.join("\n"));
        }
    }
    files
}

/// What the code of `module` names by a path from `crate`, from `super` or from a module of its own.
fn imports(module: &Module, code: &str) -> Vec<Module> {
    let mut roots = vec![("crate".to_owned(), Vec::new()), ("self".to_owned(), module.clone())];
    roots.push(("super".to_owned(), module[..module.len() - 1].to_vec()));
    for line in code.lines().filter_map(|line| line.strip_suffix(';')) {
        let child = line.split_once("mod ").map(|(_, child)| child.to_owned());
        roots.extend(child.map(|child| (child.clone(), [module.clone(), vec![child]].concat())));
    }
    let mut found = Vec::new();
    for (root, base) in roots {
        let is_start = |before: &str| {
            let is_within_a_path =
                before.ends_with(|letter: char| letter.is_alphanumeric() || "_:".contains(letter));
            // So it is in a module within the file.
            let is_the_file_itself = root == "super" && before.ends_with("    use ");
            !is_within_a_path && !is_the_file_itself
        };
        for (at, _) in
            code.match_indices(&format!("{root}::")).filter(|(at, _)| is_start(&code[..*at]))
        {
            found.extend(paths(&code[at..]).iter().map(|path| [&base, &path[1..]].concat()));
        }
    }
    found
}

/// The file that defines what `path` names, which a `mod.rs` may only pass on. `None` for a module.
fn home(path: &Module, files: &BTreeMap<Module, String>) -> Option<Module> {
    let length = (1..=path.len()).rev().find(|&length| files.contains_key(&path[..length]))?;
    let (file, name) = (path[..length].to_vec(), path.get(length)?);
    let statements = files[&file].split(';').filter(|statement| statement.contains("use "));
    let modules = files[&file].lines().filter(|line| line.contains("mod "));
    let declarations = Vec::from_iter(modules.chain(statements)).join("\n");
    let passed_on = imports(&file, &declarations)
        .into_iter()
        .find(|import| import.last() == Some(name) && import != &path[..=length]);
    passed_on.map_or(Some(file), |import| home(&import, files))
}

/// Each file with each path that it uses. What it only passes on with `pub use` is left out.
fn all_imports(files: &BTreeMap<Module, String>) -> Vec<(Module, Module)> {
    let mut pairs = Vec::new();
    for (module, code) in files {
        let (passed_on, own): (Vec<_>, Vec<_>) =
            code.split_inclusive(';').partition(|statement| statement.contains("pub use "));
        let own = own.concat();
        let words = BTreeSet::from_iter(
            own.split(|letter: char| !letter.is_alphanumeric() && letter != '_'),
        );
        let mut used = imports(module, &own);
        let all = imports(module, &[own.clone(), passed_on.concat()].concat());
        let is_named =
            |name: &String| words.contains(&**name) && !own.contains(&format!("mod {name};"));
        used.extend(all.into_iter().filter(|import| import.last().is_some_and(is_named)));
        used.retain(|import| !import.is_empty() && import[0] != "testing");
        pairs.extend(used.into_iter().map(|import| (module.clone(), import)));
    }
    pairs
}

/// Those of `edges` that are part of a circle, or lie between two.
fn circles(edges: impl Iterator<Item = (Module, Module)>) -> BTreeMap<Module, BTreeSet<Module>> {
    let mut left: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (from, to) in edges.filter(|(from, to)| from != to) {
        left.entry(from).or_default().insert(to);
    }
    loop {
        let imported = BTreeSet::from_iter(left.values().flatten().cloned());
        let (importing, count) = (BTreeSet::from_iter(left.keys().cloned()), left.len());
        left.values_mut().for_each(|imports| imports.retain(|to| importing.contains(to)));
        left.retain(|from, imports| imported.contains(from) && !imports.is_empty());
        if left.len() == count {
            return left;
        }
    }
}

fn circles_of_files(files: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let imports = all_imports(files).into_iter();
    circles(imports.filter_map(|(file, import)| Some((file, home(&import, files)?))))
}

#[test]
fn paths_are_found_in_line_and_in_braces() {
    let code = "use crate::{a::b, c};\nuse super::d;\nfn f() { crate::e::f(1) }";
    let found = imports(&vec!["x".into(), "y".into()], code);
    assert_eq!(
        Vec::from_iter(found.iter().map(|path| path.join("::"))),
        ["a::b", "c", "e::f", "x::d"]
    );
}

#[test]
fn a_circle_is_found_through_the_file_that_passes_a_name_on() {
    let circles_with = |second: &str| {
        let files = [
            ("x", "mod a;\nmod b;\npub use a::A;\npub use b::B;"),
            ("x/a", "use super::B;"),
            ("x/b", second),
        ];
        let module = |name: &str| name.split('/').map(String::from).collect();
        circles_of_files(&files.map(|(name, code)| (module(name), code.to_owned())).into()).len()
    };
    assert_eq!([circles_with("use super::A;"), circles_with("pub struct B;")], [2, 0]);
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
    for (module, import) in all_imports(&crate_files()) {
        assert!(place(&import) <= place(&module), "{module:?} imports {import:?}");
    }
}

#[test]
fn the_modules_of_a_folder_form_no_circle() {
    let within_a_folder = all_imports(&crate_files())
        .into_iter()
        .filter(|(module, import)| module.len() > 1 && import.len() > 1 && module[0] == import[0]);
    let found = circles(within_a_folder.map(|(from, to)| (from[..2].to_vec(), to[..2].to_vec())));
    assert!(found.is_empty(), "these are in a circle: {found:?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let found = circles_of_files(&crate_files());
    assert!(found.is_empty(), "these are in a circle: {found:?}");
}
