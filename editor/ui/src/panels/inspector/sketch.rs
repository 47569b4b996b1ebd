//! The part of a sketched leaf's inspector that edits the sketch itself, and so every use of it.

use egui::Ui;
use sortie::NodeKind;
use sortie_ide::sketch::{LeafChange, setting_like};
use sortie_language::view::Node;

use crate::commands::{Command, Commands};
use crate::field::Field;
use crate::session::Session;
use crate::widgets::{doc_label, heading};

/// What the user has asked of the sketch of the leaf with this name.
pub(super) enum SketchRequest {
    Change(String, LeafChange),
    Show(String),
}

impl SketchRequest {
    pub(super) fn apply(self, session: &mut Session) {
        match self {
            Self::Change(leaf, change) => session.change_sketch(&leaf, &change),
            Self::Show(leaf) => session.show_sketch(&leaf),
        }
    }
}

/// Shows nothing unless `node` is a sketched leaf.
pub(super) fn ui(ui: &mut Ui, node: Node, commands: &mut Commands) -> Option<SketchRequest> {
    let leaf = node.declaration().filter(|leaf| node.tree.vocabulary.is_sketched_node(&leaf.name))?;
    ui.separator();
    heading(ui, "Sketch");
    doc_label(ui, "The game does not have this leaf yet.");
    let mut kind = leaf.kind;
    ui.horizontal(|ui| {
        for (choice, title) in
            [(NodeKind::Task, "Task"), (NodeKind::Action, "Action"), (NodeKind::Condition, "Condition")]
        {
            ui.selectable_value(&mut kind, choice, title);
        }
    });
    let (response, doc) =
        Field::new(ui, "sketch doc", &leaf.doc).lines(ui, |edit| edit.hint_text("What it should do"));
    response.accessible_name("What it should do");
    let read = |typed: &str| match typed.trim() {
        "" => Ok(None),
        typed => setting_like(typed, node.tree).map(Some).map_err(|refusal| refusal.0),
    };
    let (response, setting) = Field::new(ui, "sketch setting", "").line(
        ui,
        |edit| edit.hint_text("New setting, such as price: 3"),
        read,
    );
    response.accessible_name("New setting");
    let buttons = ui.horizontal_wrapped(|ui| {
        commands.ask_if_clicked(
            ui.button("Copy Rust code").on_hover_text("Code to start from, for all sketches"),
            Command::CopyRust,
        );
        ui.button("Edit as text").clicked()
    });
    let change = (doc.map(LeafChange::Doc))
        .or(setting.flatten().map(|setting| LeafChange::AddSetting(Box::new(setting))))
        .or((kind != leaf.kind).then_some(LeafChange::Kind(kind)));
    let change = change.map(|change| SketchRequest::Change(leaf.name.clone(), change));
    change.or(buttons.inner.then(|| SketchRequest::Show(leaf.name.clone())))
}
