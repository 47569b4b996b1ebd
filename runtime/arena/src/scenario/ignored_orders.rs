//! Warns about orders that a ship will ignore.
//!
//! An order only sets fields on a ship, so it has no effect unless the ship's tree reads them. This check scans the
//! text of the tree and its subtrees for the stock leaves and facts that do. A game's own leaf could read the
//! fields too, so the result is a warning and not an error.

use std::collections::{BTreeMap, BTreeSet};

use sortie::{Problem, Source, Sources};
use sortie_language::syntax::{TokenKind, tokens};

use super::mistakes::MAX_REPORTED;
use super::orders::PlannedOrder;
use super::plan::{Pattern, ScenarioPlan};
use crate::Order;
use crate::world::Unit;

pub(super) fn warnings(plan: &ScenarioPlan, source: &Source, trees: &Sources) -> Vec<Problem> {
    let mut known = BTreeMap::new();
    let warning = |planned: &PlannedOrder| {
        let (what, readers) = requirement(plan, planned)?;
        let mut groups = planned.groups.iter().map(|&group| &plan.groups[group]);
        let (message, help): (_, String) = if is_for_a_follower(plan, planned) {
            (
                format!("a follower keeps to its slot, and will {what} only once it leads"),
                "leave out `member`".into(),
            )
        } else if groups.clone().any(|group| group.ship.tree.is_none()) {
            (
                format!("a ship without a tree will not {what}"),
                "give it one, such as `capital` or `fighter`".into(),
            )
        } else {
            let tree = groups.by_ref().flat_map(|group| group.trees()).find(|tree| {
                let words = known.entry(tree.as_str()).or_insert_with(|| names_used_in(tree, trees));
                !words.is_empty() && !readers.iter().any(|reader| words.contains(reader))
            })?;
            let help =
                format!("nothing in it uses `{}`, so only a leaf of your own could", readers.join("` or `"));
            (format!("the tree `{}` will not {what}", tree.value), help)
        };
        Some(Problem::warning(source, planned.span, message).with_help(help))
    };
    plan.schedule.orders.iter().filter_map(warning).take(MAX_REPORTED).collect()
}

/// Returns a description of an order, and the leaves and facts that can carry it out. A tree needs at least one.
fn requirement(
    plan: &ScenarioPlan,
    planned: &PlannedOrder,
) -> Option<(&'static str, &'static [&'static str])> {
    Some(match planned.order {
        Order::Goal(_) => ("fly to its goal", &["FlyToGoal", "goal"]),
        Order::Route(_) => ("fly its route", &["FlyToGoal", "goal"]),
        Order::Mission(Some(id)) => {
            let target = &plan.groups[plan.groups.partition_point(|group| group.ids.end <= id.0)];
            match plan.groups[*planned.groups.first()?].side() == target.side() {
                true => ("escort its mission", &["mission"]),
                false => ("attack its mission", &["PickMissionTarget", "SetTarget", "Ram"]),
            }
        }
        Order::Recall(true) => ("land when it is recalled", &["recalled"]),
        _ => return None,
    })
}

/// Returns whether the order gives a goal or route to a single squadron member other than the first.
fn is_for_a_follower(plan: &ScenarioPlan, planned: &PlannedOrder) -> bool {
    let (Unit::Ships(ids), Order::Goal(_) | Order::Route(_)) = (&planned.to, &planned.order) else {
        return false;
    };
    planned.groups.iter().map(|&group| &plan.groups[group]).any(|group| {
        matches!(group.pattern, Pattern::Squadron { .. })
            && group.ids.contains(&ids.start)
            && ids.start > group.ids.start
    })
}

/// Returns every name used in a tree and its subtrees, including names inside expressions.
fn names_used_in<'a>(name: &'a str, trees: &'a Sources) -> BTreeSet<&'a str> {
    let (mut words, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::from([name]), vec![name]);
    while let Some(name) = waiting.pop() {
        let Some(text) = trees.get(name).filter(|source| source.is_tree()).map(Source::text) else {
            continue;
        };
        let mut field = "";
        for token in tokens(text) {
            let token_text = &text[token.span.range()];
            match token.kind {
                TokenKind::Name => {
                    words.insert(token_text);
                    field = token_text;
                }
                TokenKind::Text if field == "tree" => {
                    waiting.extend(Some(token_text.trim_matches('"')).filter(|name| seen.insert(name)));
                }
                TokenKind::Text if field != "name" && field != "note" => {
                    words.extend(token_text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
                }
                _ => {}
            }
        }
    }
    words
}
