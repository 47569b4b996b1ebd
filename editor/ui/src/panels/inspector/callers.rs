//! Links to the other trees that override a param or share a var.

use egui::{Label, Link, RichText, Ui};
use sortie::Sources;
use sortie_language::view::{NodePath, Section, Tree};

use super::form::{Edit, Form};
use crate::theme;

const MAX_NAMED: usize = 4;

/// One call of a tree.
pub(super) struct CallSite<'t> {
    caller: &'t str,
    path: NodePath,
    /// The names of the args that the call sets.
    sets: Vec<&'t str>,
}

pub(super) fn calls_of<'t>(tree: Tree<'t>, sources: &'t Sources) -> Vec<CallSite<'t>> {
    let (name, mut calls) = (tree.source.name(), Vec::new());
    for caller in sources
        .iter()
        .filter(|other| other.text().contains(name))
        .filter_map(|other| Tree::of(other, tree.vocabulary))
    {
        caller.walk(&mut |path, node| {
            if node.called_tree() == Some(name) {
                let sets = node.args().map(|(key, ..)| key).collect();
                calls.push(CallSite { caller: caller.source.name(), path: path.to_vec(), sets });
            }
        });
    }
    calls
}

/// Counts the calls that override `param`.
pub(super) fn overrides(calls: &[CallSite], param: &str) -> usize {
    calls.iter().filter(|call| call.sets.contains(&param)).count()
}

impl Form<'_> {
    pub(super) fn overriders_ui(&mut self, ui: &mut Ui, calls: &[CallSite], param: &str) {
        let setting = calls.iter().filter(|call| call.sets.contains(&param));
        let places = setting.map(|call| (call.caller, call.path.clone())).collect();
        self.links_ui(ui, "Overridden by", places, |caller| format!("{param} is overridden by {caller}"));
    }

    pub(super) fn sharers_ui(&mut self, ui: &mut Ui, var: &str) {
        let (own, sources) = (self.tree, self.sources);
        let others =
            sources.iter().filter(|other| other.name() != own.source.name() && other.text().contains(var));
        let sharing = others
            .filter_map(|other| Tree::of(other, own.vocabulary))
            .filter(|other| other.value_of(Section::Shared, var).is_some());
        let places = sharing.map(|other| (other.source.name(), NodePath::new())).collect();
        self.links_ui(ui, "Shared with", places, |other| format!("{var} is shared with {other}"));
    }

    /// Shows `lead` and a link to each tree in `places`. `name` gives a link's name for screen readers.
    fn links_ui(
        &mut self,
        ui: &mut Ui,
        lead: &str,
        mut places: Vec<(&str, NodePath)>,
        name: impl Fn(&str) -> String,
    ) {
        places.dedup_by_key(|(tree, _)| *tree);
        if places.is_empty() {
            return;
        }
        let small = |text: &str| RichText::new(text).size(12.0);
        ui.add_space(-6.0);
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            ui.spacing_mut().item_spacing = egui::vec2(5.0, 0.0);
            ui.horizontal_wrapped(|ui| {
                ui.add(Label::new(small(lead).color(theme::muted())));
                for (tree, path) in places.iter().take(MAX_NAMED) {
                    let link = ui.add(Link::new(small(tree))).accessible_name(name(tree));
                    if link.clicked() {
                        self.edits.push((Edit::Show((*tree).to_owned(), path.clone()), link.id));
                    }
                }
                if places.len() > MAX_NAMED {
                    ui.add(Label::new(
                        small(&format!("and {} more", places.len() - MAX_NAMED)).color(theme::muted()),
                    ));
                }
            });
        });
        ui.add_space(3.0);
    }
}
