//! The samples in the README and the manual.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Shell, repository};

fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let each = entries.flat_map(|path| match path.is_dir() {
        true => files_below(&path, extension),
        false => Vec::from_iter(path.extension().is_some_and(|found| found == extension).then_some(path)),
    });
    each.collect()
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let at_root = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(|name| repository().join(name));
    let paths = files_below(&repository().join("docs"), "md").into_iter().chain(at_root);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn samples<'p>(page: &'p str, language: &str) -> impl Iterator<Item = &'p str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn squeezed(code: &str) -> String {
    code.replace("//!", "").replace("///", "").split_whitespace().collect()
}

#[test]
fn rust_samples_are_excerpts_of_code_that_is_run() {
    let folders = ["examples", "runtime", "editor"]
        .into_iter()
        .flat_map(|folder| files_below(&repository().join(folder), "rs"));
    let code: String = folders.map(|path| squeezed(&fs::read_to_string(path).unwrap())).collect();
    for (path, page) in pages() {
        for paragraph in samples(&page, "rust").flat_map(|sample| sample.split("\n\n")) {
            assert!(
                code.contains(&squeezed(paragraph)),
                "{} has code that no example has:\n{paragraph}",
                path.display()
            );
        }
    }
}

/// A sample that starts with `// NAME.ron` has that name. A page's own leaves are those that it defines,
/// or those of the manifest that it links to. The tutorials' trees are played by tests of their own.
#[test]
fn ron_samples_have_no_problems() {
    let is_tutorial = |path: &Path| path.file_name().unwrap().to_str().unwrap().starts_with("tutorial-");
    for (path, page) in
        pages().filter(|(path, page)| !is_tutorial(path) && samples(page, "ron").next().is_some())
    {
        let shell = Shell::with(&[]);
        for (index, sample) in samples(&page, "ron").enumerate() {
            let name = sample
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("// "))
                .filter(|name| name.ends_with(".ron"));
            shell.write(&name.map_or(format!("sample{index}.ron"), str::to_owned), sample);
        }
        for link in
            page.split(['(', ')']).filter(|link| link.starts_with("../") && link.ends_with("/nodes.ron"))
        {
            shell.write("nodes.ron", &fs::read_to_string(path.with_file_name(link)).unwrap());
        }
        for problem in shell.run("check . --json").json() {
            let leaf = problem["message"]
                .as_str()
                .unwrap()
                .strip_prefix("unknown node `")
                .and_then(|rest| rest.split('`').next());
            assert!(
                leaf.is_some_and(|leaf| page.contains(&format!("struct {leaf}"))),
                "{}: {problem}",
                path.display()
            );
        }
        if page.contains("```ron\nTests(") {
            shell.ok("test .");
        }
    }
}

#[test]
fn programmers_tutorial_has_the_whole_of_its_crate() {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    let page = read("docs/tutorial-programmer.md");
    let shown: String = samples(&page, "rust").chain(samples(&page, "ron")).collect();
    let files = ["src/lib.rs", "src/main.rs", "examples/tools.rs", "trees/guard.ron"];
    assert_eq!(
        squeezed(&shown),
        squeezed(&files.map(|file| read(&format!("examples/patrol/{file}"))).concat())
    );
}

#[test]
fn index_lists_every_page() {
    let index = fs::read_to_string(repository().join("docs/README.md")).unwrap();
    for path in files_below(&repository().join("docs"), "md") {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || index.contains(&format!("]({name})")), "docs/README.md lacks {name}");
    }
}

/// Returns the anchor that GitHub gives to a heading.
fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn links_between_pages_lead_somewhere() {
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            assert!(target.exists(), "{} links to {link}", path.display());
            if !anchor.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut anchors = text.lines().filter(|line| line.starts_with('#')).map(anchor_of);
                assert!(anchors.any(|found| found == anchor), "{} links to {link}", path.display());
            }
        }
    }
}
