//! The fixes that sketch an unknown name, extend a sketch, or delete one that the game has replaced.
//!
//! They are never preferred, as the name may be a typo.

use sortie_language::check::{IN_DISABLED, survey};
use sortie_language::declare::{NodeKind, SettingDeclaration, SettingType};
use sortie_language::expression::{ITEM, is_name};
use sortie_language::sketches::{self, Sketch};
use sortie_language::view::{Holds, Tree};
use sortie_language::wording::{abridge, is_slip};
use sortie_language::{Problem, Source, Span};

use super::{LeafChange, file};
use crate::assist::{Assistant, Fix, suggestion};
use crate::edit::{Difference, Edited};

/// What a name is to be sketched as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A condition, an action or a task.
    Leaf(NodeKind),
    /// A fact.
    Fact,
    /// An event.
    Event,
}

impl Sort {
    /// Returns words such as "an action".
    pub fn with_article(self) -> String {
        match self {
            Self::Leaf(NodeKind::Action) => "an action".to_owned(),
            Self::Leaf(kind) => format!("a {kind}"),
            Self::Fact => "a fact".to_owned(),
            Self::Event => "an event".to_owned(),
        }
    }
}

impl Assistant<'_> {
    /// Returns the folder's file of sketches with `name` added, as the trees use it.
    ///
    /// # Errors
    /// If nothing of that sort can have the name, or the file has a syntax error.
    pub fn sketch(self, name: &str, sort: Sort) -> Edited<Source> {
        file::add(self.sources, self.vocabulary, &self.guess(name, sort))
    }

    fn guess(self, name: &str, sort: Sort) -> Sketch {
        match sort {
            Sort::Leaf(kind) => Sketch::Leaf(self.guess_leaf(name, kind)),
            Sort::Fact => Sketch::Fact(self.guess_fact(name)),
            Sort::Event => Sketch::Event(self.guess_event(name)),
        }
    }

    /// Returns the unknown name that `problem` is about, with what it could be sketched as, the likeliest first.
    fn unknown_in(self, problem: &Problem) -> Option<(String, Vec<Sort>)> {
        let (tree, written) =
            (Tree::of(&problem.source, self.vocabulary)?, problem.source.text().get(problem.span.range())?);
        let message = problem.message.trim_end_matches(IN_DISABLED);
        let is_of_fact = message.starts_with("no fact `")
            || message.ends_with('`')
                && ["unknown name `", "unknown function"].iter().any(|start| message.starts_with(start));
        if message.starts_with("unknown node `") {
            let node =
                tree.node(&tree.path_at(problem.span.start)).filter(|node| node.holds() == Holds::Nothing)?;
            Some((node.type_name().to_owned(), self.guess_kinds(node.type_name()).map(Sort::Leaf).into()))
        } else if message.starts_with("unknown event `") {
            Some((
                sortie_language::syntax::parse(written).ok()?.root.as_text()?.to_owned(),
                vec![Sort::Event],
            ))
        } else {
            let is_new = is_name(written) && written != ITEM && self.vocabulary.fact(written).is_none();
            (is_of_fact && is_new).then(|| (written.to_owned(), vec![Sort::Fact]))
        }
    }

    /// Returns true if `problem` is about a name that [`sketch_all`](Self::sketch_all) would sketch. A name that is
    /// close to a known one is left for its author to look at.
    pub fn can_sketch(self, problem: &Problem) -> bool {
        self.wanted_by(problem).is_some()
    }

    fn wanted_by(self, problem: &Problem) -> Option<(String, Sort)> {
        let (name, sorts) = self.unknown_in(problem)?;
        let is_typo = problem.fixes.iter().any(|fix| fix.is_preferred)
            || suggestion(problem).is_some_and(|meant| is_slip(&name, meant));
        (!is_typo).then(|| (name, sorts[0]))
    }

    /// Returns the folder's file of sketches with every unknown leaf, fact and event added.
    ///
    /// # Errors
    /// If there is nothing that can be sketched.
    pub fn sketch_all(self) -> Edited<Source> {
        let (mut sources, mut vocabulary) = (self.sources.clone(), self.vocabulary.clone());
        let (mut outcome, mut tried) = (Err("There is nothing to sketch.".into()), Vec::new());
        // A name can hide others, such as the second fact of an expression, so the trees are checked again.
        loop {
            // Typos are judged against the names that were known at first, as two new names may well be alike.
            let problems = survey(&sources, &vocabulary, &[]).0;
            let is_like_new = |problem: &Problem| {
                tried.iter().any(|(name, _): &(String, Sort)| Some(name.as_str()) == suggestion(problem))
            };
            let assistant = Assistant::new(&sources, &vocabulary);
            let wanted = problems.iter().filter_map(|problem| match is_like_new(problem) {
                true => assistant.wanted_by(&problem.clone().with_any_help(None)),
                false => assistant.wanted_by(problem),
            });
            let wanted: Vec<(String, Sort)> = wanted.filter(|wanted| !tried.contains(wanted)).collect();
            if wanted.is_empty() {
                return outcome;
            }
            for (name, sort) in wanted {
                if tried.contains(&(name.clone(), sort)) {
                    continue;
                }
                let sketch = Assistant::new(&sources, &vocabulary).guess(&name, sort);
                tried.push((name, sort));
                match file::add(&sources, &vocabulary, &sketch) {
                    Ok(file) => {
                        _ = vocabulary.add_sketch(sketch);
                        sources.insert(file.clone());
                        outcome = Ok(file);
                    }
                    Err(refusal) => outcome = outcome.or(Err(refusal)),
                }
            }
        }
    }

    /// Returns the fixes for `problem` that edit the file of sketches, which [`Fix::file`] names.
    pub fn sketch_fixes(self, problem: &Problem) -> Vec<Fix> {
        let edits = match self.unknown_in(problem) {
            Some((name, sorts)) => {
                let edit =
                    |sort: Sort| (format!("Sketch as {}", sort.with_article()), self.sketch(&name, sort));
                sorts.into_iter().map(edit).collect()
            }
            None => Vec::from_iter(self.new_setting(problem).or_else(|| self.deletion(problem))),
        };
        let fix = |(title, new): (String, Edited<Source>)| {
            let new = new.ok()?;
            let old = self.sources.get(new.name()).cloned().unwrap_or_else(|| new.with_text(""));
            let Difference { old: replaced, new: written } = Difference::between(old.text(), new.text());
            let mut fix =
                Fix::replacing(title, Span::new(replaced.start, replaced.end), &new.text()[written]);
            fix.file = Some(old);
            Some(fix)
        };
        edits.into_iter().filter_map(fix).collect()
    }

    /// Adds a setting that a tree gives to a sketched leaf.
    fn new_setting(self, problem: &Problem) -> Option<(String, Edited<Source>)> {
        let tree = Tree::of(&problem.source, self.vocabulary)
            .filter(|_| problem.message.starts_with("unknown setting"))?;
        let leaf = tree.node(&tree.path_at(problem.span.start))?.declaration()?;
        let name = problem
            .source
            .text()
            .get(problem.span.range())
            .filter(|_| self.vocabulary.is_sketched_node(&leaf.name))?;
        let settings = self.guess_leaf(&leaf.name, leaf.kind).settings;
        let setting: SettingDeclaration = settings.into_iter().find(|setting| setting.name == name)?;
        let words = if matches!(setting.takes, SettingType::Optional(_)) { ", as optional" } else { "" };
        let change = LeafChange::AddSetting(Box::new(setting));
        let title = format!("Add `{}` to the sketch{words}", abridge(name));
        Some((title, file::change_leaf(self.sources, self.vocabulary, &leaf.name, &change)))
    }

    /// Deletes a sketch that differs from what the game has.
    fn deletion(self, problem: &Problem) -> Option<(String, Edited<Source>)> {
        let (entries, _) = sketches::is_sketches(&problem.source).then(|| sketches::read(&problem.source))?;
        let entry = entries.iter().find(|entry| entry.expr.span.range().contains(&problem.span.start))?;
        let is_replaced = self.vocabulary.unsketched().has_name_of(&entry.sketch);
        is_replaced.then(|| ("Delete the sketch".to_owned(), file::remove(entry, self.vocabulary)))
    }
}
