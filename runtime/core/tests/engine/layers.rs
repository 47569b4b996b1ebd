//! The order of the crate's modules.

use std::fs;
use std::path::Path;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// All the code at or below `path`, without comments and tests.
fn code(path: &Path) -> String {
    if let Ok(entries) = fs::read_dir(path) {
        return entries
            .map(|entry| entry.unwrap().path())
            .filter(|path| !path.ends_with("tests.rs"))
            .map(|path| code(&path))
            .collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn modules_use_only_those_before_them() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code(&source.join("lib"));
    let modules: Vec<&str> = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert!(modules.len() > 20);
    let floor_of = |name: &str| {
        let mut exports = root.split("\npub use ").skip(1).map(|export| export.split(';').next().unwrap());
        let home = exports
            .find(|export| words(export).skip(1).any(|word| word == name))
            .and_then(|export| words(export).next());
        modules.iter().position(|&module| module == home.unwrap_or(name))
    };
    let mut upward = Vec::new();
    for (floor, module) in modules.iter().enumerate() {
        for path in code(&source.join(module)).split("crate::").skip(1) {
            let used: Vec<&str> = match path.strip_prefix('{') {
                Some(list) => words(list.split('}').next().unwrap()).collect(),
                None => words(path).take(1).collect(),
            };
            upward.extend(
                used.iter()
                    .filter(|name| floor_of(name) > Some(floor))
                    .map(|name| format!("{module} uses {name}")),
            );
        }
    }
    assert_eq!(upward, [""; 0]);
}
