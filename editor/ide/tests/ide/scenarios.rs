//! The assistant takes the type of scenario files from the vocabulary.

use sortie_ide::assist::Assistant;
use sortie_language::declare::{SettingDeclaration, SettingType, Vocabulary};
use sortie_language::{Source, Sources};

fn scenario_with(field: &str) -> SettingType {
    let fields = vec![SettingDeclaration::new(field, SettingType::Number)];
    SettingType::Record { name: "Scenario".into(), fields }
}

/// Returns the labels of the completions at the end of `text`.
fn labels(assistant: Assistant, text: &str) -> Vec<String> {
    let found = assistant.complete(&Source::new("trial", text), text.len());
    found.items.into_iter().map(|item| item.label).collect()
}

#[test]
fn the_scenario_type_of_the_vocabulary_replaces_one_that_is_passed_in() {
    let (sources, mut vocabulary, passed) = (Sources::new(), Vocabulary::default(), [scenario_with("ships")]);
    assert_eq!(
        labels(Assistant::new(&sources, &vocabulary).with_file_types(&passed), "Scenario("),
        ["ships"]
    );

    vocabulary.scenario = Some(scenario_with("ants"));
    let plain = Assistant::new(&sources, &vocabulary);
    for assistant in [plain, plain.with_file_types(&passed)] {
        assert_eq!(labels(assistant, "Scenario("), ["ants"]);
        assert_eq!(labels(assistant, "Scen"), ["Scenario"]);
        let errors = |text: &str| assistant.errors(&Source::new("trial", text)).len();
        assert_eq!((errors("Scenario(ants: 3)"), errors("Scenario(ants: true)")), (0, 1));
    }
}

#[test]
fn a_record_outside_its_list_is_moved_into_it() {
    let list_of = |field: &str, name: &str| {
        let record = SettingType::Record {
            name: name.into(),
            fields: vec![SettingDeclaration::new("at", SettingType::Number)],
        };
        SettingDeclaration::new(field, SettingType::List(Box::new(record))).with_default("[]")
    };
    let takes = SettingType::Record {
        name: "Scenario".into(),
        fields: vec![list_of("wings", "Wing"), list_of("ships", "Ship")],
    };
    let (sources, mut vocabulary) = (Sources::new(), Vocabulary::default());
    vocabulary.scenario = Some(takes);
    let assistant = Assistant::new(&sources, &vocabulary);
    for text in [
        "Scenario(ships: [], Ship(at: 1))",
        "Scenario(Ship(at: 1))",
        "Scenario(wings: [Ship(at: 1)])",
        "Scenario(ships: [])\nShip(at: 1),\n",
    ] {
        let fixes = assistant.fixes(&assistant.errors(&Source::new("trial", text))[0]);
        let fix = fixes.iter().find(|fix| fix.title == "Move it into `ships`").expect(text);
        let moved = fix.apply(text);
        assert!(moved.split_whitespace().collect::<String>().contains("ships:[Ship(at:1)"), "{moved}");
        assert_eq!(assistant.errors(&Source::new("trial", moved)), []);
    }
}
