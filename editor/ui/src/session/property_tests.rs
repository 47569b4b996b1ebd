//! Property tests that make random edits to awkwardly formatted files.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sortie::{Manifest, Source, Sources};
use sortie_ide::changes::changes;
use sortie_ide::edit::{Draft, Spot};
use sortie_language::view::{NodePath, Section, Tree};

use super::Session;
use crate::project::{Direction, Project, Selection};

/// `~` marks each place where white space or a comment may go.
const TEMPLATE: &str = r#"~Tree(~params:~{~"p":~2~},~vars:~{~"v":~true,~},~root:~Fallback(~[~
Sequence(~name:~"a",~children:~[~Fail~,~Invert(~Succeed~),~Wait(~seconds:~Param(~"p"~)~)~]~),~
Timeout(~seconds:~1,~child:~Race([~Idle(~),~Set(var:~Var("v"),~to:~false~),~]),~),~Odd(~child:~Idle~)~]~)~)~"#;

/// The fillers for each `~`. A `#` becomes a number, so that every comment is unique.
const GAPS: [&str; 12] =
    ["", "", "", " ", " ", "\n", "\n\n  ", "\n\t", " // c#\n", "\n  // c# é\n  ", "/* c# */", " /* c#\n */ "];

fn file() -> impl Strategy<Value = String> {
    let gaps = prop::collection::vec(prop::sample::select(&GAPS[..]), TEMPLATE.matches('~').count() + 1);
    (gaps, any::<bool>()).prop_map(|(gaps, is_windows)| {
        let parts = std::iter::zip(TEMPLATE.split('~'), gaps).enumerate();
        let text: String = parts
            .map(|(index, (part, gap))| part.to_owned() + &gap.replace('#', &index.to_string()))
            .collect();
        if is_windows { format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")) } else { text + "\n" }
    })
}

fn paths(tree: Tree) -> Vec<NodePath> {
    let mut paths = Vec::new();
    tree.walk(&mut |path, _| paths.push(path.to_vec()));
    paths
}

/// Makes one edit, and returns the byte range whose comments the edit is allowed to remove.
fn edit(session: &mut Session, (kind, first, second): (u8, usize, usize)) -> std::ops::Range<usize> {
    let tree = session.project.tree("a").unwrap();
    let (all, types) = (paths(tree), Vec::from_iter(tree.vocabulary.nodes().map(|node| node.name.clone())));
    let type_name = &types[second % types.len()];
    if all.is_empty() {
        session.select_nothing();
        session.add(type_name, None);
        return 0..0;
    }
    let (path, other) = (all[first % all.len()].clone(), all[second % all.len()].clone());
    let extent = tree.node(&path).unwrap().extent();
    let is_pair = first % 5 == 0 && !(kind == 0 || kind == 1);
    session.select(Selection::new(
        "a",
        if is_pair { vec![other.clone(), path.clone()] } else { vec![path.clone()] },
    ));
    let mut change = |name: &str, ron: Option<&str>| {
        session.edit("set", None, |draft, _| {
            draft.set_field(&path, name, ron.map(str::to_owned)).map(|()| Vec::new())
        });
    };
    match kind {
        0 => session.delete(),
        1 => session.edit("comment", None, |draft, _| {
            draft.set_comment(&path, ["", "one", "two\n*/ lines"][second % 3]).map(|()| Vec::new())
        }),
        2 => change("seconds", [Some("3"), Some("(1, 2, 3)"), None][second % 3]),
        3 => change("name", [Some("\"a\""), None][second % 2]),
        4 => session.add(type_name, None),
        5 => session.wrap(type_name),
        6 => session.unwrap(),
        7 => session.change_type(type_name),
        8 => session.duplicate(),
        9 => session.toggle_enabled(),
        10 => session.move_to("a", &Spot::of(&other)),
        11 => session.move_to("a", &Spot::after(&other)),
        12 => session.move_to("a", &Spot { parent: other, index: first % 3 }),
        13 => session.copy().into_iter().for_each(|text| session.paste(&text)),
        14 => drop(session.extract(&format!("part{second}"))),
        15 => session.rename_entry(Section::Params, "p", "q"),
        _ => session.edit("declare", None, |draft, _| {
            draft.declare(Section::Vars, &format!("v{second}"), "0", &Sources::new()).map(|()| Vec::new())
        }),
    }
    if kind <= 1 { extent.range() } else { 0..0 }
}

fn comments(source: &Source) -> impl Iterator<Item = &str> {
    source.syntax().unwrap().comments.iter().map(|span| &source.text()[span.range()])
}

fn count_nodes(project: &Project) -> usize {
    paths(project.tree("a").unwrap()).len()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn reverting_the_changes_in_any_order_leads_back_to_the_old_tree(
        text in file(),
        edits in prop::collection::vec((0..17_u8, 0..1000_usize, 0..1000_usize), 1..7),
        order in 0..1000_usize,
    ) {
        let mut session = Session::new(Project::new(Manifest::default(), Sources::new().with("a", &text), None));
        session.open("a");
        edits.into_iter().for_each(|step| _ = edit(&mut session, step));
        let (first, vocabulary) = (Source::new("a", text), session.project.manifest().vocabulary());
        let (old, mut now) = (Tree::of(&first, vocabulary).unwrap(), session.project.sources().get("a").unwrap().clone());
        for step in 0.. {
            let left = changes(old, Tree::of(&now, vocabulary).unwrap());
            if left.is_empty() {
                break;
            }
            let reverted = left.iter().cycle().skip(order + step).take(left.len()).find_map(|change| {
                let mut draft = Draft::new(&now, vocabulary).unwrap();
                draft.revert(old, change).ok().map(|_| draft.finish())
            });
            prop_assert!(step < 40 && reverted.is_some(), "{left:?} from\n{}\nto\n{}", first.text(), now.text());
            now = reverted.unwrap();
        }
        let types = |tree: Tree| Vec::from_iter(paths(tree).into_iter().map(|path| (tree.node(&path).unwrap().type_name().to_owned(), path)));
        prop_assert_eq!(types(Tree::of(&now, vocabulary).unwrap()), types(old));
    }

    #[test]
    fn random_edits_keep_ron_valid_lose_no_comment_and_undo_to_the_first_bytes(
        text in file(),
        edits in prop::collection::vec((0..17_u8, 0..1000_usize, 0..1000_usize), 1..14),
    ) {
        let mut session = Session::new(Project::new(Manifest::default(), Sources::new().with("a", &text), None));
        session.open("a");
        for step in edits {
            let (before, nodes) = (session.project.sources().get("a").unwrap().clone(), count_nodes(&session.project));
            let deleted = edit(&mut session, step);
            let sources = session.project.sources();
            prop_assert!(!format!("{:?}", session.notice).contains("spoil"), "{:?} in\n{}", session.notice, before.text());
            for text in sources.iter().map(Source::text) {
                let read = ron::Options::default().without_recursion_limit().from_str::<ron::Value>(text.trim_start_matches('\u{feff}'));
                prop_assert!(read.is_ok(), "{read:?} in\n{text}");
                prop_assert!(!before.text().contains('\r') || text.matches('\n').count() == text.matches("\r\n").count(), "{text:?}");
            }
            let after: Vec<&str> = sources.iter().flat_map(comments).collect();
            for span in before.syntax().unwrap().comments.iter().filter(|span| !deleted.contains(&span.start)) {
                let comment = &before.text()[span.range()];
                prop_assert!(after.contains(&comment), "{comment} is lost from\n{}", before.text());
            }
            if (10..=12).contains(&step.0) {
                // Making room may add a `Sequence`.
                prop_assert!((nodes..=nodes + 1).contains(&count_nodes(&session.project)));
            }
        }
        while session.project.next_step(Direction::Undo, "a").is_some() {
            session.project.undo_or_redo(Direction::Undo, "a").unwrap();
        }
        prop_assert_eq!(session.project.sources(), &Sources::new().with("a", text));
    }
}
