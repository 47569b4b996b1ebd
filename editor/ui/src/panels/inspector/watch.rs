//! Finds the selected agent's current value for a param, var or fact that is named in the inspector.
//!
//! The game reports only the agent's vars, under names that say which call of a subtree owns them. A call may bind
//! a subtree's name to one of its caller's, so a name is followed outwards through the calls before it is looked
//! up. Facts are not stored at all, so their values come from recent traces.

use sortie::{Outline, Place, Value};
use sortie_language::view::{Node, Section, Tree};

use crate::live::game::Overview;

const MAX_ITEMS: usize = 6;

pub(super) struct LiveValues<'w> {
    overview: &'w Overview,
    outline: &'w Outline,
    /// The tree as it is in the editor, which may differ from the running text.
    tree: Tree<'w>,
    /// The index of an outline node that belongs to `tree`. It selects which call of the tree is watched.
    node: usize,
}

impl<'w> LiveValues<'w> {
    /// Returns `None` unless the selected agent runs `tree`. If the tree is called several times, prefers a running
    /// call.
    pub(super) fn of(overview: &'w Overview, tree: Tree<'w>) -> Option<Self> {
        let outline = overview.outline()?;
        let running = overview.watched.iter().flat_map(|watched| watched.running.iter().copied());
        let is_here = |&node: &usize| {
            outline.nodes.get(node).is_some_and(|node| *node.place.tree == *tree.source.name())
        };
        let node = running.chain(0..outline.nodes.len()).find(is_here)?;
        Some(Self { overview, outline, tree, node })
    }

    /// Returns the value of `name` as text, or `None` if the running tree has no such name.
    pub(super) fn value(&self, name: &str) -> Option<String> {
        match self.tree.section_of(name) {
            Some(section) => self.declared(self.node, section, name),
            None if self.tree.vocabulary.fact(name).is_some() => {
                Some(self.last_read(name).unwrap_or_else(|| "not being read".to_owned()))
            }
            None => self
                .overview
                .traces
                .last()
                .filter(|_| name == "time")
                .map(|(_, trace)| brief(Value::Number(trace.time))),
        }
    }

    fn running_tree(&self, name: &str) -> Option<Tree<'w>> {
        Tree::of(self.outline.sources.get(name)?, self.tree.vocabulary)
    }

    fn written_at(&self, place: &Place) -> Option<Node<'w>> {
        let tree = self.running_tree(&place.tree)?;
        tree.node(&tree.path_at(place.offset))
    }

    /// Returns the value of a param or var as seen from `node`, following it through the calls that bind or
    /// override it.
    fn declared(&self, node: usize, section: Section, name: &str) -> Option<String> {
        let (nodes, place) = (&self.outline.nodes, &self.outline.nodes[node].place);
        let mut above = std::iter::successors(nodes[node].parent, |&node| nodes[node].parent);
        let call =
            above.find(|&node| nodes[node].place.tree != place.tree).filter(|_| section != Section::Shared);
        let of_game = self.outline.call.to_source();
        let arg = call.and_then(|call| self.written_at(&nodes[call].place)).and_then(|written| {
            written.args().find(|(key, ..)| *key == name).map(|(.., value)| (written.tree, value))
        });
        match (section, call, arg) {
            (_, Some(call), Some((caller, value)))
                if let Some((outer, name)) = caller.referred(value)
                    && (outer == Section::Params) == (section == Section::Params) =>
            {
                self.declared(call, outer, name)
            }
            (Section::Params, _, Some((caller, value))) => Some(caller.text_of(value).to_owned()),
            (Section::Params, None, _) if self.outline.call.overrides().any(|key| key == name) => {
                let args = of_game.syntax().ok()?.root.as_call()?.field("args");
                let (.., value) = sortie_language::view::entries(args).find(|(key, ..)| *key == name)?;
                Some(of_game.text()[value.span.range()].to_owned())
            }
            (Section::Params, ..) => {
                let tree = self.running_tree(&place.tree)?;
                Some(tree.text_of(tree.value_of(section, name)?).to_owned())
            }
            (_, None, _) => self.var(name),
            (_, Some(call), _) => {
                // The root of a subtree comes right after its call.
                let is_call = |&earlier: &usize| {
                    nodes[earlier].kind == sortie::NodeKind::Subtree
                        && nodes[earlier + 1].place.tree == place.tree
                };
                match (0..=call).filter(is_call).count() {
                    1 => self.var(&format!("{}/{name}", place.tree)),
                    nth => self.var(&format!("{}#{nth}/{name}", place.tree)),
                }
            }
        }
    }

    fn var(&self, name: &str) -> Option<String> {
        let mut values = self.overview.watched.iter().flat_map(|watched| &watched.vars);
        values.find(|(known, _)| known == name).map(|(_, value)| brief(*value)).or_else(|| {
            let (_, items) = self.overview.traces.last()?.1.lists.iter().find(|(known, _)| known == name)?;
            let shown = items.iter().take(MAX_ITEMS).map(|item| brief(*item));
            let more = (items.len() > MAX_ITEMS).then(|| format!("{} more", items.len() - MAX_ITEMS));
            Some(format!("[{}]", shown.chain(more).collect::<Vec<_>>().join(", ")))
        })
    }

    /// Returns a fact's value from the latest trace that has it.
    fn last_read(&self, fact: &str) -> Option<String> {
        let recent = self.overview.traces.iter().rev().map(|(_, trace)| trace);
        self.overview.live_trace.iter().chain(recent).find_map(|trace| {
            let read = trace.facts.iter().find(|(name, _)| name == fact).map(|(_, value)| *value);
            let polled = || match trace.polled_facts.iter().find(|(name, _)| **name == *fact)?.1[..] {
                [value] => Some(value),
                _ => None,
            };
            read.or_else(polled).map(|value| self.overview.with_names(&brief(value)))
        })
    }
}

fn brief(value: Value) -> String {
    let number = |number: f64| {
        if number.abs() < 1e-3 {
            (number as f32).to_string()
        } else {
            ((number * 1e3).round() / 1e3).to_string()
        }
    };
    match value {
        Value::Number(value) => number(value),
        Value::Vector(parts) => format!("({})", parts.map(|part| number(part.into())).join(", ")),
        Value::Symbol(word) => format!("'{word}'"),
        _ => value.to_string(),
    }
}
