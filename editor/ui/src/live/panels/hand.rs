//! The controls of a try-out, with which the user plays the game's part: its facts, its events and its leaves.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Grid, Label, RichText, ScrollArea, Ui};
use sortie::tools::link::Watched;
use sortie::tools::{AgentInput, Force};
use sortie::{Declaration, Manifest, NodeKind, Outline, Value};
use sortie_language::wording::count;

use super::sending::Sending;
use super::value::value_ui;
use super::vars::list_ui;
use crate::icons::Icon;
use crate::live::game::{GameRequest, Overview};
use crate::theme;
use crate::widgets::{doc_label, heading};

/// The width of the column of names, in points.
pub(super) const NAME_WIDTH: f32 = 108.0;

#[derive(Default)]
pub(crate) struct HandPanel {
    sending: Sending,
    /// The words in the tree's files, to leave out the facts that it never reads.
    words: Option<(Arc<Outline>, BTreeSet<String>)>,
}

impl HandPanel {
    /// Fills `ui`. `facts` has what each fact gives now, by label.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        overview: &Overview,
        manifest: &Manifest,
        facts: &[(String, Vec<Value>)],
    ) -> Vec<GameRequest> {
        let mut orders = Vec::new();
        let Some(watched) = &overview.watched else { return orders };
        ScrollArea::vertical().id_salt("by hand").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            self.facts_ui(ui, &watched.outline, manifest, facts, &mut orders);
            let is_named = |event: &str| {
                let quoted = sortie_language::syntax::quote(event);
                watched.outline.sources.iter().any(|file| file.text().contains(&quoted))
            };
            ui.add_space(4.0);
            self.sending.ui(ui, overview, manifest, is_named, &mut orders);
            leaves_ui(ui, watched, manifest, &mut orders);
        });
        orders
    }

    fn facts_ui(
        &mut self,
        ui: &mut Ui,
        outline: &Arc<Outline>,
        manifest: &Manifest,
        facts: &[(String, Vec<Value>)],
        orders: &mut Vec<GameRequest>,
    ) {
        self.words.take_if(|(known, _)| !Arc::ptr_eq(known, outline));
        let (_, words) = self.words.get_or_insert_with(|| {
            let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
            let words = outline.sources.iter().flat_map(|file| file.text().split(is_break));
            (Arc::clone(outline), words.map(str::to_owned).collect())
        });
        let declared = facts
            .iter()
            .filter_map(|(label, values)| Some((label, values, manifest.vocabulary().fact(label)?.1)));
        // `foe.health` reads `health_of(foe)`.
        let is_read = |name: &str| {
            words.contains(name) || name.strip_suffix("_of").is_some_and(|part| words.contains(part))
        };
        let read = Vec::from_iter(declared.filter(|(.., fact)| is_read(&fact.name)));
        if read.is_empty() {
            return;
        }
        heading(ui, "Facts");
        Grid::new("facts").num_columns(2).min_col_width(NAME_WIDTH).show(ui, |ui| {
            for (label, values, fact) in read {
                name_ui(ui, RichText::new(fact.signature()), &fact.doc);
                let words = Vec::from_iter(fact.words.iter().map(String::as_str));
                let edited = ui.horizontal(|ui| match values[..] {
                    [value] if !fact.is_list => {
                        let edited = value_ui(ui, label, value, &words);
                        fact.unit.iter().for_each(|unit| _ = ui.weak(unit));
                        edited.map(|value| vec![value])
                    }
                    _ => {
                        let header = egui::CollapsingHeader::new(count(values.len(), "item")).id_salt(label);
                        let list = |ui: &mut Ui| list_ui(ui, label, values, (Some(fact.gives), &words), true);
                        ui.vertical(|ui| header.show(ui, list).body_returned.flatten()).inner
                    }
                });
                orders.extend(edited.inner.map(|values| GameRequest::SetFact(label.clone(), values)));
                ui.end_row();
            }
        });
    }
}

fn name_ui(ui: &mut Ui, name: RichText, doc: &str) {
    let label = ui.add(Label::new(name).truncate());
    if !doc.is_empty() {
        label.on_hover_ui(|ui| doc_label(ui, doc));
    }
}

fn leaves_ui(ui: &mut Ui, watched: &Watched, manifest: &Manifest, orders: &mut Vec<GameRequest>) {
    let mut nodes: Vec<&Declaration> = Vec::new();
    for node in watched.outline.nodes.iter().filter_map(|node| manifest.vocabulary().node(&node.type_name)) {
        if !node.rules.is_built_in && nodes.iter().all(|known| known.name != node.declaration.name) {
            nodes.push(&node.declaration);
        }
    }
    if nodes.is_empty() {
        return doc_label(
            ui,
            "The tree has none of the game's leaves yet. Once it has, you choose their results here.",
        );
    }
    ui.add_space(4.0);
    heading(ui, "Leaves");
    Grid::new("leaves").num_columns(2).min_col_width(NAME_WIDTH).max_col_width(240.0).show(ui, |ui| {
        for node in nodes {
            let is_running =
                watched.running.iter().any(|&index| watched.outline.nodes[index].type_name == node.name);
            let colour = if is_running { theme::running() } else { theme::text() };
            ui.scope(|ui| {
                ui.set_max_width(NAME_WIDTH + 20.0);
                name_ui(ui, RichText::new(&node.name).color(colour), &node.doc);
            });
            let input = ui.horizontal(|ui| results_ui(ui, node, &watched.forces, is_running)).inner;
            orders.extend(input.map(GameRequest::Tell));
            ui.end_row();
        }
    });
}

/// Shows what every node of one type returns, and for a running one, buttons that end this run alone.
fn results_ui(ui: &mut Ui, node: &Declaration, forces: &[Force], is_running: bool) -> Option<AgentInput> {
    ui.spacing_mut().item_spacing.x = 2.0;
    let force = |succeeds, is_once| Force { type_name: node.name.clone(), place: None, succeeds, is_once };
    // What the stand-in does unforced: `None` if it runs.
    let (usual, lasting) = match node.kind {
        NodeKind::Condition => (Some(false), None),
        NodeKind::Action => (Some(true), None),
        NodeKind::Task => (None, Some(("Runs", None))),
        _ => (None, Some(("First child", None))),
    };
    let now = [true, false].into_iter().find(|&succeeds| forces.contains(&force(succeeds, false))).or(usual);
    let mut input = None;
    if lasting.is_none() {
        // The gap keeps the choices in columns.
        ui.add_visible(false, egui::Button::selectable(false, "Runs"));
    }
    for (title, result) in lasting.into_iter().chain([("Succeeds", Some(true)), ("Fails", Some(false))]) {
        let button = ui.selectable_label(now == result, title).accessible_name(format!(
            "{} {}",
            node.name,
            title.to_lowercase()
        ));
        if button.clicked() && now != result {
            input = Some(match result.filter(|_| result != usual) {
                Some(succeeds) => AgentInput::Force(force(succeeds, false)),
                None => AgentInput::Release(force(true, false)),
            });
        }
    }
    ui.add_space(4.0);
    for (icon, succeeds, verb) in [(Icon::TICK, true, "Succeed"), (Icon::CROSS, false, "Fail")] {
        let name = format!("{verb} {} now", node.name);
        let hint = format!("{verb} this time only, on the next tick");
        if is_running && icon.framed_button(ui, &name).on_hover_text(hint).clicked() {
            input = Some(AgentInput::Force(force(succeeds, true)));
        }
    }
    input
}
