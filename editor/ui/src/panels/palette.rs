//! The palette: a searchable list of node types, which can be dragged onto the canvas.

use egui::{DragAndDrop, ScrollArea, Sense, TextEdit, Ui};
use sortie::{Declaration, Manifest, NodeKind};
use sortie_language::view::words;
use sortie_language::wording::{Closeness, closeness};

use crate::canvas::Dragged;
use crate::icons::Icon;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, doc_label, heading};

/// How well a node matches a search, best first. A match in the name beats a match in the description.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Name(Closeness),
    About,
}

/// Ranks a node against `query`. Returns `None` if it does not match.
pub(super) fn rank(manifest: &Manifest, query: &str, node: &Declaration) -> Option<Rank> {
    let is_described = || {
        let about = format!("{} {} {} {}", node.name, node.group, node.kind, node.doc).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| about.contains(word))
    };
    let by_name = manifest.vocabulary().closeness(query, &node.name).map(Rank::Name);
    by_name.or_else(|| is_described().then_some(Rank::About))
}

/// Returns the synonym, such as "selector", through which `query` matches the node when its name does not.
pub(super) fn matched_synonym(manifest: &Manifest, query: &str, node: &Declaration) -> Option<&'static str> {
    let found = manifest.vocabulary().other_word(query, &node.name);
    found.filter(|_| closeness(query, &node.name).is_none()).map(|(_, word)| word)
}

/// Returns the matching nodes, best first. An empty query returns all that are offered, by group.
pub(super) fn search<'m>(manifest: &'m Manifest, query: &str) -> Vec<&'m Declaration> {
    // The built-in `Compare` stays for stored trees, but `If` does its job. A game's own `Compare` is
    // offered.
    let has_own_compare = manifest.vocabulary().own_nodes().any(|node| node.name == "Compare");
    let offered = manifest.nodes().filter(|node| node.name != "Compare" || has_own_compare);
    let mut ranked: Vec<_> = offered.filter_map(|node| Some((rank(manifest, query, node)?, node))).collect();
    // Composites come first, then decorators, then leaves. A group of several kinds stays in one piece.
    let last_kind = |group: &str| {
        manifest.nodes().filter(|node| node.group == group).map(|node| node.kind.min(NodeKind::Subtree)).max()
    };
    ranked.sort_by_cached_key(|&(rank, node)| (rank, last_kind(&node.group), &node.group, node.kind));
    ranked.into_iter().map(|(_, node)| node).collect()
}

/// Shows a node type's doc and its settings.
pub(super) fn describe(ui: &mut Ui, node: &Declaration) {
    ui.horizontal(|ui| {
        ui.colored_label(theme::kind_colour(Some(node.kind)), &node.name);
        ui.weak(node.kind.to_string());
    });
    doc_label(ui, &node.doc);
    for setting in &node.settings {
        doc_label(ui, &format!("`{}`: {}", words(&setting.name), setting.doc));
    }
}

#[derive(Default)]
pub(crate) struct Palette {
    query: String,
}

impl Palette {
    pub(crate) fn ui(&mut self, ui: &mut Ui, session: &mut Session) {
        let search_box = TextEdit::singleline(&mut self.query)
            .hint_text("Search, then drag or click")
            .desired_width(f32::INFINITY);
        ui.add(search_box).accessible_name("Search nodes");
        let mut chosen = None;
        ScrollArea::vertical().id_salt("palette").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut group = None;
            for node in search(session.project.manifest(), &self.query) {
                if self.query.trim().is_empty() && group.replace(&node.group) != Some(&node.group) {
                    ui.add_space(10.0);
                    heading(ui, if node.group.is_empty() { "Leaves" } else { &node.group });
                    ui.add_space(3.0);
                }
                let (icon, colour) =
                    (Icon::of_node(Some(node.kind), &node.name), theme::kind_colour(Some(node.kind)));
                let detail =
                    matched_synonym(session.project.manifest(), &self.query, node).unwrap_or_default();
                let row = Row { icon, colour, title: &node.name, detail, is_selected: false };
                let response = row.show(ui, &format!("Add {}", node.name), Sense::click_and_drag());
                if response.drag_started() {
                    DragAndDrop::set_payload(ui.ctx(), Dragged::New(node.name.clone()));
                }
                if response.on_hover_ui(|ui| describe(ui, node)).clicked() {
                    chosen = Some(node.name.clone());
                }
            }
        });
        if let Some(type_name) = chosen {
            session.add(&type_name, None);
        }
    }
}
