//! Fixes that add or remove something: an undeclared name, an unused name, or a missing setting or child.
//!
//! These fixes are never preferred, because each invents a value or discards a value.

use super::{Assistant, Fix};
use crate::edit::{Change, Difference, Draft, Edited, Fragment, Key, Spot, placeholder_of_type};
use crate::index::{Index, Name, Role, Target, mentions_in};
use sortie_language::expression::ITEM;
use sortie_language::syntax;
use sortie_language::view::{Section, Tree};
use sortie_language::wording::abridge;
use sortie_language::{Problem, Source, Span};

/// An initial value of each type. A new declaration tries them all, and keeps the value with the fewest errors.
const INITIAL_VALUES: [&str; 10] = [
    "0",
    "false",
    "NoEntity",
    "(0, 0, 0)",
    "\"\"",
    "ListOf(Number)",
    "ListOf(Vector)",
    "ListOf(Entity)",
    "ListOf(Symbol)",
    "ListOf(Bool)",
];

pub(super) fn fixes(assistant: &Assistant, problem: &Problem) -> Vec<Fix> {
    let Some(tree) = Tree::of(&problem.source, assistant.vocabulary) else { return Vec::new() };
    let (builder, start) = (FixBuilder { assistant, tree }, problem.span.start);
    if let Some(name) =
        problem.message.strip_prefix("missing setting `").and_then(|rest| rest.split('`').next())
    {
        let given = builder.edited(|draft| draft.give_required_settings(&tree.path_at(start)));
        return builder.fix(format!("Add `{name}`"), given).into_iter().collect();
    }
    if problem.message.contains("` is empty: it needs") {
        let path = tree.path_at(start);
        let inside = Spot { parent: path.clone(), index: 0 };
        let filled = builder.edited(|draft| draft.insert(&inside, &[Fragment::new("Idle")]).map(drop));
        let deleted = builder
            .edited(|draft| draft.remove(std::slice::from_ref(&path)).map(drop))
            .filter(|_| path.len() > 1);
        let fixes = [
            builder.fix("Put an `Idle` in it".to_owned(), filled),
            builder.fix("Delete it".to_owned(), deleted),
        ];
        return fixes.into_iter().flatten().collect();
    }
    if problem.message.starts_with("unknown event") {
        let name = tree.source.text().get(problem.span.range()).and_then(|text| syntax::parse(text).ok());
        let name = name.as_ref().and_then(|name| name.root.as_text());
        return name
            .map(|name| builder.declarations(name, &[Section::Events], Some("()")))
            .unwrap_or_default();
    }
    let mentions = mentions_in(tree, assistant.sources);
    let Some(mention) = mentions.iter().find(|mention| mention.span == problem.span) else {
        return Vec::new();
    };
    let name = mention.name.text();
    match (mention.role, mention.name.section()) {
        (Role::Definition, Some(section))
            if problem.message.starts_with("unused") || problem.message.contains(" hides the ") =>
        {
            let keys = [Key::field(section.field()), Key::Entry(name.to_owned())];
            // Deleting the name would break any caller or test that sets it.
            let index = Index::new(assistant.sources, assistant.vocabulary);
            let is_set =
                index.mentions(mention.name).any(|other| matches!(other.role, Role::Arg | Role::Tested));
            let errors = assistant.errors(tree.source).len();
            let removed = builder.edited(|draft| draft.change(&[], &keys, &Change::Remove));
            let removed = removed.filter(|new| !is_set && assistant.errors(new).len() <= errors);
            builder
                .fix(format!("Delete the {} `{}`", section.noun(), abridge(name)), removed)
                .into_iter()
                .collect()
        }
        _ if !problem.message.starts_with("unknown") => Vec::new(),
        (Role::Reference { target, .. }, Some(Section::Params)) => {
            let suggested = match target {
                Target::Setting(setting) => Some(
                    setting
                        .default
                        .clone()
                        .unwrap_or_else(|| placeholder_of_type(&setting.takes, setting.bounds, tree)),
                ),
                _ => None,
            };
            builder.declarations(name, &[Section::Params], suggested.as_deref())
        }
        (Role::Reference { .. }, _) => builder.declarations(name, &[Section::Vars], None),
        (Role::Operand, _)
            if matches!(mention.name, Name::Fact(_))
                && name != ITEM
                && !problem.message.contains("function") =>
        {
            builder.declarations(name, &[Section::Vars, Section::Params], None)
        }
        _ => Vec::new(),
    }
}

struct FixBuilder<'m> {
    assistant: &'m Assistant<'m>,
    tree: Tree<'m>,
}

impl FixBuilder<'_> {
    fn edited(&self, edit: impl FnOnce(&mut Draft) -> Edited) -> Option<Source> {
        let mut draft = Draft::new(self.tree.source, self.tree.vocabulary).ok()?;
        edit(&mut draft).ok().map(|()| draft.finish()).filter(|new| new != self.tree.source)
    }

    fn fix(&self, title: String, fixed: Option<Source>) -> Option<Fix> {
        let fixed = fixed?;
        let Difference { old, new } = Difference::between(self.tree.source.text(), fixed.text());
        Some(Fix::replacing(title, Span::new(old.start, old.end), &fixed.text()[new]))
    }

    /// Returns a fix for each of `sections` that declares `name` there, with the value that leaves the fewest
    /// errors. If another tree shares a var of that name, the first fix copies its declaration.
    fn declarations(&self, name: &str, sections: &[Section], suggested: Option<&str>) -> Vec<Fix> {
        let Assistant { sources, vocabulary, .. } = *self.assistant;
        // An expression reports only its first error, so a new "unknown name" error can mean progress.
        let error_counts = |source: &Source| {
            let errors = self.assistant.errors(source);
            (errors.len(), errors.iter().filter(|error| !error.message.starts_with("unknown")).count())
        };
        let before = error_counts(self.tree.source);
        let mut others = sources
            .trees()
            .filter(|other| other.text().contains(name))
            .filter_map(|other| Tree::of(other, vocabulary));
        let sharing_tree = others.find(|other| {
            sections.contains(&Section::Vars) && other.value_of(Section::Shared, name).is_some()
        });
        let shared = sharing_tree.and_then(|other| {
            let brought =
                self.edited(|draft| draft.bring(other, &[(Section::Shared, name.to_owned())], sources));
            self.fix(
                format!("Share `{}` with {}", abridge(name), other.source.name()),
                brought.filter(|new| error_counts(new) <= before),
            )
        });
        let declared = sections.iter().filter_map(|&section| {
            let tried = suggested
                .into_iter()
                .chain(INITIAL_VALUES)
                .filter_map(|ron| self.edited(|draft| draft.declare(section, name, ron, sources)));
            let (left, best) =
                tried.map(|source| (error_counts(&source), source)).min_by_key(|(left, _)| *left)?;
            self.fix(
                format!("Declare the {} `{}`", section.noun(), abridge(name)),
                Some(best).filter(|_| left <= before),
            )
        });
        shared.into_iter().chain(declared).collect()
    }
}
