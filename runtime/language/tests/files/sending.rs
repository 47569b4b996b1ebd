//! Files and problems keep their meaning through serde, as when a game sends them to the editor.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_language::check::survey;
use sortie_language::declare::Vocabulary;
use sortie_language::{Problem, Problems, Source, Sources, Span};

fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    ron::from_str(&ron::to_string(value).unwrap()).unwrap()
}

#[test]
fn a_source_keeps_its_name_path_and_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("café.ron");
    std::fs::write(&path, "\u{feff}Tree(root: Say(text: \"é\\n\"))\r\n").unwrap();
    for source in [Source::from_file("café", path), Source::new("parts/rest", "Tree(")] {
        let copy = sent(&source);
        assert_eq!((&copy, copy.path(), copy.is_readable()), (&source, source.path(), true));
    }
}

#[test]
fn an_unreadable_source_keeps_its_cause_with_the_place_and_help() {
    let folder = tempfile::tempdir().unwrap();
    for source in [
        Source::from_file("missing", folder.path().join("missing.ron")),
        Source::from_bytes("latin", b"Tree(\n  root: Caf\xe9)".to_vec()),
        Source::from_bytes("wide", vec![0xff, 0xfe, b'T', 0]),
    ] {
        let copy = sent(&source);
        assert!(!copy.is_readable());
        assert_eq!(copy, source);
        assert_eq!(copy.syntax_problems(), source.syntax_problems());
        assert_eq!(sent(&source.syntax_problems()), source.syntax_problems());
    }
}

#[test]
fn a_problem_reads_the_same_after_it_is_sent() {
    let source = Source::new("main", "Tree(root: Rest)");
    let warning = Problem::warning(&source, Span::new(11, 15), "this never ends").with_help("add a limit");
    assert_eq!(sent(&warning), warning);

    let sources = Sources::new().with("a", "Tree(root: Subtre)").with("b", "Tree(root; Rest)");
    let problems: Problems = survey(&sources, &Vocabulary::default(), &[]).0;
    assert!(problems.has_errors());
    assert_eq!(sent(&problems).to_string(), problems.to_string());
}
