//! Tests of the changes between two versions of a tree, and of reverting each alone.

use sortie::{Manifest, Source};
use sortie_ide::changes::{TreeChange, changes};
use sortie_ide::edit::Draft;
use sortie_language::view::Tree;

const OLD: &str = r#"// A guard.
Tree(
    params: {
        // How long.
        "patience": 4,
        "pace": 1,
    },
    root: Fallback([
        // Seen one!
        Sequence(name: "Hunt", children: [
            If("pace > 0"),
            Wait(seconds: 2), // a pause
            Subtree(tree: "chase", args: {"far": 1}),
        ]),
        // Not for ever.
        Timeout(seconds: 6, child: Wait(seconds: 9)),
        Chance(probability: 0.5),
        Idle,
    ]),
)
"#;

const CHANCE: &str = "        Chance(probability: 0.5),\n";
const PAUSE: &str = "            Wait(seconds: 2), // a pause\n";

fn edited(replacements: &[(&str, &str)]) -> String {
    replacements.iter().fold(OLD.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

/// Returns each change from [`OLD`] to `new` in words, with the text or the refusal that reverting it gives.
fn reverted(new: &str) -> Vec<(String, String)> {
    let (manifest, sources) = (Manifest::default(), [OLD, new].map(|text| Source::new("guard", text)));
    let [old, new] = sources.each_ref().map(|source| Tree::of(source, manifest.vocabulary()).unwrap());
    let revert = |change: TreeChange| {
        let words = match &change {
            TreeChange::Added { paths, .. } => format!("added {} at {:?}", paths.len(), paths[0]),
            TreeChange::Removed { old_paths, .. } => {
                format!("removed {} at {:?}", old_paths.len(), old_paths[0])
            }
            TreeChange::Moved { path, old_path, .. } => format!("moved {old_path:?} to {path:?}"),
            TreeChange::Edited { old, new, .. } => {
                [old, new].map(|text| text.as_deref().unwrap_or("nothing")).join(" to ")
            }
        };
        let mut draft = Draft::new(new.source, new.vocabulary).unwrap();
        let outcome = draft.revert(old, &change);
        (words, outcome.map_or_else(|refusal| refusal.0, |_| draft.finish().text().to_owned()))
    };
    changes(old, new).into_iter().map(revert).collect()
}

#[test]
fn each_kind_of_edit_is_one_change_whose_revert_gives_the_old_bytes() {
    let cases: &[(&[(&str, &str)], &str)] = &[
        (&[("seconds: 2", "seconds: 3")], "2 to 3"),
        (&[("seconds: 2", "seconds: 2, up_to: 5")], "nothing to 5"),
        (&[("Chance(probability: 0.5)", "Chance")], "0.5 to nothing"),
        (&[("pace > 0", "pace > 1")], r#""pace > 0" to "pace > 1""#),
        (&[("\"Hunt\"", "\"Stalk\"")], r#""Hunt" to "Stalk""#),
        (&[("Idle", "Idle(enabled: false)")], "nothing to false"),
        (&[("\"far\": 1", "\"far\": 2")], "1 to 2"),
        (&[(", args: {\"far\": 1}", "")], "1 to nothing"),
        (&[("\"chase\"", "\"flee\"")], r#""chase" to "flee""#),
        (&[("a pause", "a rest")], "a pause to a rest"),
        (&[("        // Seen one!\n", "")], "Seen one! to nothing"),
        (&[("A guard", "A thief")], "A guard. to A thief."),
        (&[("How long", "Seconds")], "How long. to Seconds."),
        (&[("        // How long.\n        \"patience\": 4,\n", "")], "4 to nothing"),
        (&[("    root", "    vars: {\"alarm\": false},\n    root")], "nothing to false"),
        (&[("Fallback", "ReactiveFallback")], "Fallback to ReactiveFallback"),
        (&[("Timeout", "Cooldown")], "Timeout(seconds: 6) to Cooldown(seconds: 6)"),
        (&[("Idle", "Wait(seconds: 1)")], "Idle to Wait(seconds: 1)"),
        (&[("        Idle,\n", "        Invert(Fail),\n        Idle,\n")], "added 2 at [0, 3]"),
        (&[("Idle", "Repeat(Idle)")], "added 1 at [0, 3]"),
        (
            &[(
                "Timeout(seconds: 6, child: Wait(seconds: 9))",
                "Invert(Timeout(seconds: 6, child: Wait(seconds: 9)))",
            )],
            "added 1 at [0, 1]",
        ),
        (&[("Timeout(seconds: 6, child: Wait(seconds: 9))", "Wait(seconds: 9)")], "removed 1 at [0, 1]"),
        (&[(PAUSE, "")], "removed 1 at [0, 0, 1]"),
        (
            &[(CHANCE, ""), ("        // Seen", "        Chance(probability: 0.5),\n        // Seen")],
            "moved [0, 2] to [0, 0]",
        ),
        (
            &[(PAUSE, ""), ("        Idle,\n", "        Idle,\n        Wait(seconds: 2), // a pause\n")],
            "moved [0, 0, 1] to [0, 4]",
        ),
    ];
    for (replacements, words) in cases {
        assert_eq!(reverted(&edited(replacements)), [((*words).to_owned(), OLD.to_owned())]);
    }
}

#[test]
fn reverting_one_change_leaves_the_others() {
    let all =
        [("\"pace\": 1", "\"pace\": 2"), ("Sequence", "Race"), ("seconds: 2", "seconds: 3"), (CHANCE, "")];
    let texts = Vec::from_iter(reverted(&edited(&all)).into_iter().map(|(_, text)| text));
    let others = |index| edited(&[&all[..index], &all[index + 1..]].concat());
    assert_eq!(texts, Vec::from_iter((0..all.len()).map(others)));
}

#[test]
fn layout_and_line_endings_are_no_change() {
    let text = edited(&[("If(\"pace > 0\")", "If(when: \"pace > 0\",)"), ("Idle", "Idle( )")]);
    assert_eq!(reverted(&text.replace('\n', "\r\n").replace("    ", "\t")), []);
}

#[test]
fn node_is_not_put_back_in_a_place_that_another_has_taken() {
    let found = reverted(&edited(&[("Wait(seconds: 9)", "Race([Fail, Succeed])")]));
    assert_eq!(
        found[0],
        ("removed 1 at [0, 1, 0]".into(), "Race has taken its place. Revert that first.".into())
    );
    assert_eq!(reverted(&found[1].1), [("removed 1 at [0, 1, 0]".into(), OLD.into())]);
}
