//! Holds the backend's modules to the layers that `docs/architecture.md` draws.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// Each module's line in the drawing, counted from the top.
fn layers() -> BTreeMap<&'static str, usize> {
    let (_, drawing) = include_str!("../../../docs/architecture.md").split_once("```layers\n").unwrap();
    let lines = drawing.lines().take_while(|line| *line != "```").map(|line| line.split_once('│').unwrap().0);
    lines.enumerate().flat_map(|(level, names)| names.split_whitespace().map(move |name| (name, level))).collect()
}

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// The first name of each path that starts at the crate's root, as in `crate::a::b` and `crate::{a::b, c}`.
fn modules_used_by(source: &str) -> BTreeSet<&str> {
    let mut used = BTreeSet::new();
    for path in source.split("crate::").skip(1) {
        let mut starts = vec![path.trim_start_matches('{')];
        let mut depth = 0;
        for (at, letter) in path.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match depth {
                0 => break,
                1 if letter == ',' => starts.push(&path[at + 1..]),
                _ => {}
            }
        }
        used.extend(
            starts.iter().filter_map(|it| it.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next()),
        );
    }
    used
}

#[test]
fn each_module_uses_only_those_on_lower_lines_so_there_is_no_cycle() {
    let layers = layers();
    let mut modules = BTreeSet::new();
    let mut faults = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if ["lib", "main"].contains(&module.as_str()) {
            continue;
        }
        let source = source_of(&path);
        for used in modules_used_by(&source) {
            // The crate's root exports these two.
            let used = match used {
                "Portal" => "portal",
                "params" => "db",
                other => other,
            };
            if !used.is_empty() && used != module && layers.get(used) <= layers.get(module.as_str()) {
                faults.push(format!("{module} uses {used}"));
            }
        }
        modules.insert(module);
    }
    assert_eq!(
        modules.iter().collect::<Vec<_>>(),
        layers.keys().collect::<Vec<_>>(),
        "the drawing must list each module"
    );
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_mechanism_of_requests_names_no_kind() {
    let source = source_of(concat!(env!("CARGO_MANIFEST_DIR"), "/src/requests").as_ref());
    assert!(source.contains("RequestKind") && !source.contains("RequestKind::"));
}
