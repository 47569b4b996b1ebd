//! Every type of node, to search and to drag onto the canvas.

use egui::{DragAndDrop, ScrollArea, Sense, TextEdit, Ui};
use sortie::{Declaration, Manifest, NodeKind};
use sortie_language::view::words;

use crate::canvas::Dragged;
use crate::icons::Icon;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, doc_label, heading};

/// How well `query` fits a name and the words about it. Lower is better, and `None` is not at all.
pub(super) fn rank(query: &str, name: &str, about: &str) -> Option<u8> {
    let initials: String = name.chars().filter(char::is_ascii_uppercase).collect::<String>().to_lowercase();
    let (query, name) = (query.trim().to_lowercase(), name.to_lowercase());
    let joined = query.replace(' ', "");
    let is_described = || {
        let about = about.to_lowercase();
        query.split(' ').all(|word| name.contains(word) || about.contains(word))
    };
    [name == joined, name.starts_with(&joined), initials == joined, name.contains(&joined)]
        .iter()
        .position(|&fits| fits)
        .map(|rank| rank as u8)
        .or_else(|| is_described().then_some(4))
}

/// The nodes that fit, best first, or by group while there is no query.
pub(super) fn search<'m>(manifest: &'m Manifest, query: &str) -> Vec<&'m Declaration> {
    let ranked = manifest.nodes().filter_map(|node| {
        Some((rank(query, &node.name, &format!("{} {} {}", node.group, node.kind, node.doc))?, node))
    });
    let mut ranked: Vec<(u8, &Declaration)> = ranked.collect();
    // Composites come first, then decorators, then leaves. A group of several kinds stays in one piece.
    let last_kind = |group: &str| {
        manifest.nodes().filter(|node| node.group == group).map(|node| node.kind.min(NodeKind::Subtree)).max()
    };
    ranked.sort_by_cached_key(|&(rank, node)| (rank, last_kind(&node.group), &node.group, node.kind));
    ranked.into_iter().map(|(_, node)| node).collect()
}

/// A type's doc and its settings.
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
                let row = Row { icon, colour, title: &node.name, detail: "", is_selected: false };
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
