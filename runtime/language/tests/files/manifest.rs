//! The scenario type in a manifest.

use sortie_language::check::problems_in_file;
use sortie_language::declare::{SettingDeclaration, SettingType, Vocabulary};
use sortie_language::{Problems, Source};

fn record(name: &str, fields: impl Into<Vec<SettingDeclaration>>) -> SettingType {
    SettingType::Record { name: name.into(), fields: fields.into() }
}

fn number(name: &str) -> SettingDeclaration {
    SettingDeclaration::new(name, SettingType::Number)
}

fn list(name: &str, item: SettingType) -> SettingDeclaration {
    SettingDeclaration::new(name, SettingType::List(Box::new(item)))
}

/// Writes a manifest with this scenario type, and returns the type that is read from it.
fn round_trip(scenario: &SettingType) -> Result<Option<SettingType>, Problems> {
    let mut vocabulary = Vocabulary::default();
    vocabulary.scenario = Some(scenario.clone());
    Ok(Vocabulary::default().with_ron(&Source::new("nodes", vocabulary.to_ron()))?.scenario)
}

#[track_caller]
fn assert_refused(scenario: &SettingType, words: &str) {
    let problems = round_trip(scenario).unwrap_err();
    assert!(matches!(&problems[..], [only] if only.message.contains(words)), "{problems}");
}

#[test]
fn a_scenario_type_is_read_as_it_was_written() {
    // A node may not have a setting called `name`, but a scenario's records may.
    let name = SettingDeclaration::new("name", SettingType::Optional(Box::new(SettingType::Text)));
    let mut speed = number("speed").with_default("1.5").with_doc("How fast it walks.");
    (speed.unit, speed.bounds.above) = (Some("m/s".into()), Some(0.0));
    let ants = list("ants", record("Ant", [name.clone(), speed])).with_default("[Ant()]");
    for scenario in [record("Scenario", [name, ants]), record("Scenario", [])] {
        assert_eq!(round_trip(&scenario), Ok(Some(scenario)));
    }
}

#[test]
fn a_manifest_need_not_have_a_scenario_type() {
    let text = Vocabulary::default().to_ron();
    assert!(!text.contains("scenario"), "{text}");
    assert_eq!(Vocabulary::default().with_ron(&Source::new("nodes", text)), Ok(Vocabulary::default()));
}

#[test]
fn a_scenario_type_must_be_a_record_called_scenario() {
    for takes in [SettingType::Number, record("Tests", [])] {
        assert_refused(&takes, "must be a record called `Scenario`");
    }
}

#[test]
fn an_invalid_field_is_refused_at_any_depth() {
    let mut impossible = number("a");
    (impossible.bounds.min, impossible.bounds.max) = (Some(2.0), Some(1.0));
    for (fields, words) in [
        (vec![number("a").with_default("true")], "the default of `a` is wrong"),
        (vec![number("a").with_default("((")], "the default of `a` is wrong"),
        (vec![number("a").with_default(r#"Var("n")"#)], "it needs a tree's vars"),
        (vec![number("a"), number("a")], "`a` is declared twice"),
        (vec![impossible], "no number fits `a`"),
    ] {
        assert_refused(&record("Scenario", fields.clone()), words);
        let ant = SettingType::Optional(Box::new(record("Ant", fields)));
        assert_refused(&record("Scenario", [list("ants", ant)]), words);
    }
}

#[test]
fn a_deep_type_is_usable_or_refused() {
    let read = |depth: usize| {
        let takes = format!("{}Number{}", "List(".repeat(depth), ")".repeat(depth));
        let scenario = format!(r#"Record(name: "Scenario", fields: [Setting(name: "a", takes: {takes})])"#);
        let text = format!("Manifest(version: 3, nodes: [], scenario: {scenario})");
        Vocabulary::default().with_ron(&Source::new("nodes", text))
    };
    let takes = read(20).unwrap().scenario.unwrap();
    let file = format!("Scenario(a: {}1{})", "[".repeat(20), "]".repeat(20));
    assert!(problems_in_file(&Source::new("trial", file), &takes).is_empty());
    assert!(read(200).is_err() && read(100_000).is_err());
}

#[test]
fn defaults_that_multiply_are_refused() {
    let hundred = format!("[{}]", "Part(), ".repeat(100));
    let mut field = number("a").with_default("1");
    for _ in 0..5 {
        field = list("parts", record("Part", [field])).with_default(&hundred);
    }
    assert_refused(&record("Scenario", [field]), "too many values");
}
