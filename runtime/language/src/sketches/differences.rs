//! Compares a sketch with the game's own leaf, fact or event of its name.
//!
//! Only what decides how a tree is written or runs is compared. Docs, groups, defaults and bounds are the game's to
//! refine, and a tree that no longer fits them has its own error.

use super::{Entry, Sketch};
use crate::declare::{Declaration, EventDeclaration, FactDeclaration, SettingDeclaration, Vocabulary};
use crate::syntax::{Expr, ExprKind};
use crate::view::setting_named;
use crate::{Problem, Span};

/// A place in a sketch, and words that follow "the game's `Name`".
type Difference = (Span, String);

pub(super) fn find(Entry { sketch, source, expr, .. }: &Entry, game: &Vocabulary) -> Vec<Problem> {
    let name = sketch.name();
    let found = match sketch {
        Sketch::Leaf(leaf) => game.get(name).map(|real| of_leaf(leaf, real, expr)),
        Sketch::Fact(fact) => {
            let real =
                game.facts_named(name).map(|(_, real)| real).min_by_key(|real| real.takes != fact.takes);
            real.map(|real| of_fact(fact, real, expr))
        }
        Sketch::Event(event) => game.event(name).map(|(_, real)| of_event(event, real, expr)),
    };
    let problem = |(span, words): Difference| {
        Problem::warning(source, span, format!("the game's `{name}` {words}"))
            .with_help("trees now use the game's; change the code, or delete the sketch")
    };
    found.into_iter().flatten().map(problem).collect()
}

fn field<'e>(entry: &'e Expr, name: &str) -> &'e Expr {
    entry.as_call().and_then(|call| call.field(name)).unwrap_or(entry)
}

/// Returns a difference at the field `name`, if the game's words for it are not the sketch's.
fn compare(entry: &Expr, name: &str, verb: &str, [real, sketched]: [String; 2]) -> Option<Difference> {
    (real != sketched)
        .then(|| (field(entry, name).span, format!("{verb} {real}, but the sketch says {sketched}")))
}

/// A sketch that names no unit leaves the unit to the game.
fn compare_units(entry: &Expr, verb: &str, [real, sketched]: [&Option<String>; 2]) -> Option<Difference> {
    let real = real.as_ref().map_or("no unit".to_owned(), |unit| format!("`{unit}`"));
    compare(entry, "unit", verb, [real, format!("`{}`", sketched.as_ref()?)])
}

fn of_leaf(leaf: &Declaration, real: &Declaration, entry: &Expr) -> Vec<Difference> {
    let kinds = [real, leaf].map(|node| node.kind.to_string());
    let mut found = Vec::from_iter(compare(entry, "kind", "is of the kind", kinds));
    let written = match &field(entry, "settings").kind {
        ExprKind::List(written) => written.as_slice(),
        _ => &[],
    };
    for (setting, expr) in leaf.settings.iter().zip(written) {
        let name = &setting.name;
        let Some(own) = setting_named(&real.settings, name) else {
            found.push((field(expr, "name").span, format!("has no setting `{name}`")));
            continue;
        };
        let types = [own, setting].map(|setting| setting.takes.to_string());
        found.extend(compare(expr, "takes", &format!("takes `{name}` as"), types));
        found.extend(compare_units(expr, &format!("has `{name}` in"), [&own.unit, &setting.unit]));
    }
    let is_sketched = |own: &SettingDeclaration| {
        leaf.settings.iter().any(|setting| setting.name == own.name || own.was.contains(&setting.name))
    };
    for own in real.settings.iter().filter(|own| !is_sketched(own)) {
        found.push((
            field(entry, "name").span,
            format!("has a setting `{}`, which the sketch lacks", own.name),
        ));
    }
    found
}

fn of_fact(fact: &FactDeclaration, real: &FactDeclaration, entry: &Expr) -> Vec<Difference> {
    let both = [real, fact];
    let found = [
        compare(entry, "takes", "is called as", both.map(|fact| format!("`{}`", fact.signature()))),
        compare(entry, "gives", "gives", both.map(FactDeclaration::result)),
        compare_units(entry, "is in", both.map(|fact| &fact.unit)),
        compare_words(entry, both.map(|fact| &*fact.words)),
    ];
    found.into_iter().flatten().collect()
}

fn of_event(event: &EventDeclaration, real: &EventDeclaration, entry: &Expr) -> Vec<Difference> {
    let both = [real, event];
    let carried =
        |event: &EventDeclaration| event.carries.map_or("nothing".to_owned(), |holds| holds.to_string());
    let found = [
        compare(entry, "carries", "carries", both.map(carried)),
        compare_units(entry, "is in", both.map(|event| &event.unit)),
        compare_words(entry, both.map(|event| &*event.words)),
    ];
    found.into_iter().flatten().collect()
}

/// A game that allows any word has all of the sketch's.
fn compare_words(entry: &Expr, [real, sketched]: [&[String]; 2]) -> Option<Difference> {
    let lacking = sketched.iter().find(|word| !real.is_empty() && !real.contains(word))?;
    Some((field(entry, "words").span, format!("lacks the word `{lacking}`")))
}
