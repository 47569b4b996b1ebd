//! Finds the names that tests take from their trees: params, vars, events, facts and subtrees.

use std::collections::BTreeSet;

use super::{Index, Mention, Name, Role};
use sortie_language::Source;
use sortie_language::syntax::ExprKind::List;
use sortie_language::syntax::{Call, Expr, Span, span_within};
use sortie_language::view::{Section, Tree, each_value, entries};

/// The fields of a step that list nodes.
pub(crate) const NODE_LISTS: [&str; 4] = ["running", "not_running", "happens", "never"];

/// Returns the mentions in a `Tests(..)` file.
pub(super) fn mentions<'s>(index: &Index<'s>, source: &'s Source) -> Vec<Mention<'s>> {
    let mut found = Vec::new();
    each_value(&source.recovered_syntax().root, &mut |value| {
        let Some(test) = value.as_call() else { return };
        let Some(tree) = test.field("tree").and_then(Expr::as_text).and_then(|name| index.tree(name)) else {
            return;
        };
        let mut search =
            TestSearch { index, source, tree, called: called_trees(index, tree, test), found: &mut found };
        for (name, key, value) in entries(test.field("args")) {
            search.add(key, 0, Name::declared(tree, tree.section_of_arg(name, value), name));
        }
        test.field("steps")
            .into_iter()
            .flat_map(items)
            .filter_map(Expr::as_call)
            .for_each(|step| search.step(step));
    });
    found
}

struct TestSearch<'s, 'i> {
    index: &'i Index<'s>,
    source: &'s Source,
    /// The tree under test.
    tree: Tree<'s>,
    called: BTreeSet<&'s str>,
    found: &'i mut Vec<Mention<'s>>,
}

impl<'s> TestSearch<'s, '_> {
    /// Records a mention of `name`, which begins at byte `start` of the string's value.
    fn add(&mut self, string: &Expr, start: usize, name: Name<'s>) {
        let span = span_within(self.source.text(), string.span, Span::new(start, start + name.text().len()));
        self.found.push(Mention { source: self.source, span, name, role: Role::Tested });
    }

    fn step(&mut self, step: &'s Call) {
        for (text, key, _) in entries(step.field("set")).chain(entries(step.field("vars"))) {
            self.var(text, key);
        }
        for (name, key, _) in entries(step.field("send")) {
            let mut trees =
                self.called.iter().filter_map(|called| self.index.tree(called)).chain([self.tree]);
            if trees.any(|tree| tree.value_of(Section::Events, name).is_some()) {
                self.add(key, 0, Name::Event(name));
            }
        }
        let listed = NODE_LISTS.iter().filter_map(|list| step.field(list)).flat_map(items);
        let keys = entries(step.field("script")).chain(entries(step.field("write"))).map(|(_, key, _)| key);
        listed.chain(keys).for_each(|string| _ = self.calls(string));
    }

    /// Records the var or fact that a key names: either `name`, or `tree/name` for a subtree's var.
    fn var(&mut self, text: &'s str, key: &Expr) {
        let section = |tree: Tree, name| tree.section_of(name).filter(|&section| section != Section::Params);
        let inner = text.rsplit_once('/').and_then(|(tree, name)| Some((tree, self.index.tree(tree)?, name)));
        match (section(self.tree, text), inner) {
            (Some(section), _) => self.add(key, 0, Name::declared(self.tree, section, text)),
            (None, Some((path, tree, name))) => {
                self.add(key, 0, Name::Tree(path));
                self.add(
                    key,
                    path.len() + 1,
                    Name::declared(tree, section(tree, name).unwrap_or(Section::Vars), name),
                );
            }
            (None, None) => {
                let mut called = self.called.iter().filter_map(|name| self.index.tree(name));
                let is_shared = called.any(|tree| section(tree, text) == Some(Section::Shared));
                self.add(key, 0, if is_shared { Name::Shared(text) } else { Name::Fact(text) });
            }
        }
    }

    /// Records the subtrees in a node's path, such as `Attack/parts/aim#2 success`.
    fn calls(&mut self, string: &'s Expr) -> Option<()> {
        let (text, mut start) = (string.as_text()?, 0);
        loop {
            let is_there = |tree: &&&str| {
                text[start..]
                    .strip_prefix(**tree)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '#', ' ']))
            };
            if let Some(&tree) = self.called.iter().rfind(is_there) {
                self.add(string, start, Name::Tree(tree));
                start += tree.len();
            }
            start += text[start..].find('/')? + 1;
        }
    }
}

/// Returns the trees that `tree` calls in `test`, at any depth and through args too. A tree is left out if a node
/// has the same name, because the test then means the node.
fn called_trees<'s>(index: &Index<'s>, tree: Tree<'s>, test: &'s Call) -> BTreeSet<&'s str> {
    let given = entries(test.field("args")).filter_map(|(_, _, value)| value.as_text());
    let mut called: BTreeSet<&str> = given.filter(|name| index.tree(name).is_some()).collect();
    let mut waiting: Vec<Tree> = called.iter().filter_map(|name| index.tree(name)).chain([tree]).collect();
    let mut node_names = BTreeSet::new();
    while let Some(tree) = waiting.pop() {
        tree.walk(&mut |_, node| {
            node_names.extend(node.name());
            let given = node.args().filter_map(|(_, _, value)| tree.resolve(value).as_text());
            let names = node.called_tree().into_iter().chain(given.filter(|name| index.tree(name).is_some()));
            waiting.extend(names.filter(|name| called.insert(*name)).filter_map(|name| index.tree(name)));
        });
    }
    &called - &node_names
}

fn items(list: &Expr) -> &[Expr] {
    if let List(items) = &list.kind { items } else { &[] }
}
