use sortie::{Manifest, Source};

use crate::support::leaves;

fn read(text: &str) -> Result<Manifest, String> {
    Manifest::from_ron(&Source::new("nodes", text)).map_err(|problems| problems.to_string())
}

#[test]
fn manifest_holds_docs_defaults_units_and_ranges() {
    let leaves = leaves();
    let go = leaves.manifest().get("Go").unwrap();
    assert_eq!((go.doc.as_str(), go.group.as_str()), ("Has a setting of each sort.", "Movement"));
    assert_eq!(
        (go.settings[0].doc.as_str(), go.settings[0].default.as_deref()),
        ("Where to.", Some("(0, -1, 0)"))
    );
    assert_eq!(
        (go.settings[1].unit.as_deref(), go.settings[1].bounds.to_string()),
        (Some("m/s"), "above 0 and at most 10".into())
    );
}

#[test]
fn manifest_survives_its_file() {
    let text = leaves().manifest().to_ron();
    assert_eq!(&read(&text).unwrap(), leaves().manifest());
    assert_eq!(&read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap(), leaves().manifest());
}

#[test]
fn wrong_manifest_is_refused_with_its_place() {
    let text = leaves().manifest().to_ron();
    let cases = [
        (text.replace("version: 3", "version: 99"), "newer"),
        (text.replace("\"1.5\"", "\"fast\""), "the default of `speed` is wrong"),
        (text.replace("\"Go\"", "\"Sequence\""), "built in"),
        (text.replace("\"Go\"", "\"Go now\""), "cannot be the name"),
        (text.replacen("kind: Action", "kind: Deed", 1), "nodes.ron:6:"),
        ("Tree(root: Idle)".to_owned(), "expected `Manifest(..)`"),
    ];
    for (text, cause) in cases {
        let error = read(&text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
