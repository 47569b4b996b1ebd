//! Warns about a tree that weighs a class which the scenario lacks, as in `Scoring(classes: {"bomer": 2})`.
//!
//! The tree's own check cannot know the classes, as each scenario adds its own. One tree may serve scenarios with
//! different classes, so the result is a warning and not an error.

use sortie::{Problem, Source, Sources, Span};
use sortie_language::folder::needed_by;
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Section, each_value};
use sortie_language::wording::{abridge, nearest};

use super::layout::HARD_POINT_CLASS;
use super::mistakes::MAX_REPORTED;
use super::plan::ScenarioPlan;

/// Returns the warnings, each at its place in a tree that the ships of the scenario `source` may run.
pub(super) fn warnings(plan: &ScenarioPlan, source: &Source, trees: &Sources) -> Vec<Problem> {
    // The editor checks every scenario after each edit, and few folders weigh any class.
    if !trees.trees().any(|tree| tree.text().contains("classes")) {
        return Vec::new();
    }
    let known = plan.classes.iter().map(|class| class.name.as_str()).chain([HARD_POINT_CLASS]);
    let warning = |(tree, (name, span)): (&Source, (&str, Span))| {
        let message = format!("this weight has no effect in a scenario with no class `{}`", abridge(name));
        let help = match nearest(name, known.clone()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("it is neither a stock class nor among the `classes` of `{}`", source.name()),
        };
        Problem::warning(tree, span, message).with_help(help)
    };
    let used = needed_by(trees, plan.trees().map(|tree| tree.as_str()));
    let weighed = used.trees().flat_map(|tree| weighed_in(tree).into_iter().map(move |class| (tree, class)));
    let unknown = weighed.filter(|(_, (name, _))| known.clone().all(|class| class != *name));
    unknown.take(MAX_REPORTED).map(warning).collect()
}

/// Returns each class name in a `Scoring` of `tree`, with its place. A `Param` stands for its default.
fn weighed_in(tree: &Source) -> Vec<(&str, Span)> {
    let mut names = Vec::new();
    let Ok(syntax) = tree.syntax() else { return names };
    let default_of = |value: &Expr| {
        let param = Section::Params.named_by(value)?;
        let mut params = Section::Params.declared(syntax.root.as_call()?);
        params.find(|(name, ..)| *name == param).map(|(.., default)| default)
    };
    each_value(&syntax.root, &mut |value| {
        // RON lets a record leave out its name.
        let scoring = value.as_call().filter(|call| matches!(call.name(), None | Some("Scoring")));
        if let Some(classes) = scoring.and_then(|call| call.field("classes"))
            && let ExprKind::Map(weights) = &default_of(classes).unwrap_or(classes).kind
        {
            names.extend(weights.iter().filter_map(|(key, _)| Some((key.as_text()?, key.span))));
        }
    });
    names
}
