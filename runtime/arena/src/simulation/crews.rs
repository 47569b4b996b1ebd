//! Giving ships another tree, by editing their scenario.

use std::ops::Range;

use sortie::Source;
use sortie_arena::Scenario;
use sortie_language::declare::Vocabulary;
use sortie_language::edit::{Change, Draft, Edited, Key, Refusal};
use sortie_language::syntax::{Expr, ExprKind, quote};

/// A ship, a squadron or a swarm, as it is written.
pub(super) struct Record<'s> {
    list: &'static str,
    index: usize,
    expr: &'s Expr,
    pub(super) ids: Range<u64>,
}

fn items<'e>(record: &'e Expr, field: &str) -> &'e [Expr] {
    match record.as_call().and_then(|call| call.field(field)).map(|list| &list.kind) {
        Some(ExprKind::List(items)) => items,
        _ => &[],
    }
}

pub(super) fn records(scenario: &Source) -> Edited<Vec<Record<'_>>> {
    let read =
        Scenario::read(scenario).map_err(|_| Refusal(format!("Mend {}.ron first.", scenario.name())))?;
    let written = ["ships", "squadrons", "swarms"].into_iter().flat_map(|list| {
        items(&scenario.recovered_syntax().root, list)
            .iter()
            .enumerate()
            .map(move |(index, expr)| (list, index, expr))
    });
    Ok(written
        .zip(read.ids_by_record())
        .map(|((list, index, expr), ids)| Record { list, index, expr, ids })
        .collect())
}

impl Record<'_> {
    pub(super) fn is_swarm(&self) -> bool {
        self.list == "swarms"
    }

    /// Whether the two stand for the same ships, as far as can be told.
    pub(super) fn matches(&self, other: &Record) -> bool {
        let is_alike = |field: &&str| self.text(field) == other.text(field);
        self.ids == other.ids && ["team", "class"].iter().all(is_alike)
    }

    fn text(&self, field: &str) -> Option<&str> {
        self.expr.as_call()?.field(field)?.as_text()
    }

    fn change(&self, draft: &mut Draft, keys: &[Key], change: Change) -> Edited {
        draft.change_in_record(&[&[Key::field(self.list), Key::Index(self.index)], keys].concat(), &change)
    }

    fn give_all(&self, draft: &mut Draft, tree: &str) -> Edited {
        for index in 0..items(self.expr, "mix").len() {
            self.change(draft, &[Key::field("mix"), Key::Index(index), Key::field("tree")], Change::Remove)?;
        }
        self.change(draft, &[Key::field("tree")], Change::Set(quote(tree)))
    }

    /// A member of a squadron gets a `Mix` of its own.
    fn give_one(&self, draft: &mut Draft, id: u64, class: &str, tree: &str) -> Edited {
        let (member, mixes) = (id - self.ids.start, items(self.expr, "mix"));
        let is_it =
            |item: &Expr| matches!(&item.kind, ExprKind::Number(number) if number.value() == member as f64);
        for (index, mix) in mixes.iter().enumerate() {
            let (members, within) = (items(mix, "members"), [Key::field("mix"), Key::Index(index)]);
            let Some(place) = members.iter().position(is_it) else { continue };
            if members.len() == 1 {
                return self.change(
                    draft,
                    &[&within[..], &[Key::field("tree")]].concat(),
                    Change::Set(quote(tree)),
                );
            }
            self.change(
                draft,
                &[&within[..], &[Key::field("members"), Key::Index(place)]].concat(),
                Change::Remove,
            )?;
        }
        let mix = format!("Mix(members: [{member}], class: {}, tree: {})", quote(class), quote(tree));
        self.change(draft, &[Key::field("mix")], Change::Ensure("[]".into()))?;
        self.change(draft, &[Key::field("mix"), Key::Index(mixes.len())], Change::Set(mix))
    }
}

/// The scenario in which `ships` fly `tree`. They come in order of id, each with its class.
pub(super) fn with_tree(
    scenario: &Source,
    vocabulary: &Vocabulary,
    ships: &[(u64, &str)],
    tree: &str,
) -> Edited<Source> {
    let mut draft = Draft::new(scenario, vocabulary)?;
    let before = |end: u64| ships.partition_point(|(id, _)| *id < end);
    for record in records(scenario)? {
        match &ships[before(record.ids.start)..before(record.ids.end)] {
            [] => {}
            own if own.len() as u64 == record.ids.end - record.ids.start => {
                record.give_all(&mut draft, tree)?
            }
            _ if record.is_swarm() => return Err("The ships of a swarm all fly one tree.".into()),
            [(id, class)] => record.give_one(&mut draft, *id, class, tree)?,
            // Each edit moves the members of the mixes, so the next starts from the new text.
            own => {
                for ship in own {
                    draft = Draft::new(&with_tree(&draft.finish(), vocabulary, &[*ship], tree)?, vocabulary)?;
                }
            }
        }
    }
    Ok(draft.finish())
}

#[test]
fn members_leave_their_mix_and_a_whole_squadron_overrules_it() {
    let text = r#"Scenario(squadrons: [Squadron(team: "a", class: "fighter", at: (0, 0, 0), flight_size: 3, mix: [Mix(members: [1, 2], class: "bomber", tree: "old")])])"#;
    let (scenario, manifest) = (Source::new("s", text), crate::arena::stock::manifest());
    let give = |ships: &[(u64, &str)]| {
        with_tree(&scenario, manifest.vocabulary(), ships, "new").unwrap().text().to_owned()
    };
    let mixes = r#"[Mix(members: [2], class: "bomber", tree: "new"), Mix(members: [1], class: "bomber", tree: "new")]"#;
    assert!(give(&[(1, "bomber"), (2, "bomber")]).contains(mixes));
    let all = give(&[(0, "fighter"), (1, "bomber"), (2, "bomber")]);
    assert!(all.ends_with(r#"mix: [Mix(members: [1, 2], class: "bomber")], tree: "new")])"#), "{all}");
}
