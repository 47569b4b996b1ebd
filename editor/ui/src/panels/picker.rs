//! A popup list that is filtered as the user types. It offers node types, files, or Find's matches.

use egui::{Align2, Color32, Event, Id, Key, Modal, Modifiers, ScrollArea, Sense, TextEdit, Ui, vec2};
use sortie::NodeKind;
use sortie_language::view::Holds;
use sortie_language::wording::closeness;

use super::files::file_icon;
use super::find::{MatchTarget, SearchMatch, find};
use super::new_sketches::{NewSketch, new_sketches};
use super::palette::{Rank, describe, matched_synonym, rank, search};
use crate::icons::Icon;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, doc_label};

const WIDTH: f32 = 520.0;
const ROWS: usize = 11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Add,
    Wrap,
    ChangeType,
    GoToFile,
    Find,
}

enum Choice {
    Type(String),
    File(String),
    SearchMatch(SearchMatch),
    Sketch(NewSketch),
}

struct PickerEntry {
    choice: Choice,
    icon: Icon,
    colour: Color32,
    title: String,
    detail: String,
}

pub(crate) struct Picker {
    pub(crate) purpose: Purpose,
    pub(crate) query: String,
    /// The cached results of the query. `None` after the query changes.
    entries: Option<Vec<PickerEntry>>,
    highlighted: usize,
}

impl Picker {
    pub(crate) fn new(purpose: Purpose) -> Self {
        Self { purpose, query: String::new(), entries: None, highlighted: 0 }
    }

    /// Shows the picker and acts on the user's choice. Returns false once the picker has closed.
    pub(crate) fn ui(&mut self, ui: &Ui, session: &mut Session) -> bool {
        let id = Id::unique("sortie picker");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
        let modal = Modal::new(id).area(area).backdrop_color(Color32::from_black_alpha(70));
        let response = modal.show(ui.ctx(), |ui| self.contents(ui, session));
        match response.inner.and_then(|index| self.entries.as_ref()?.get(index)) {
            Some(entry) => match (&entry.choice, self.purpose) {
                (Choice::Type(name), Purpose::Wrap) => session.wrap(name),
                (Choice::Type(name), Purpose::ChangeType) => session.change_type(name),
                (Choice::Type(name), _) => session.add(name, None),
                (Choice::File(name), Purpose::Add) => session.add_call(name, None),
                (Choice::File(name), _) => session.open(name),
                (Choice::SearchMatch(found), _) => found.show(session),
                (Choice::Sketch(NewSketch { node, name, sort, .. }), _) => {
                    session.add_sketch(node, name, *sort)
                }
            },
            None => return !response.should_close(),
        }
        false
    }

    /// Shows the query box and the list, and returns the index of the chosen entry.
    fn contents(&mut self, ui: &mut Ui, session: &Session) -> Option<usize> {
        ui.set_width(WIDTH);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        self.query_ui(ui);
        let entries = self.entries.get_or_insert_with(|| entries(self.purpose, &self.query, session));
        self.highlighted = (self.highlighted + down).saturating_sub(up).min(entries.len().saturating_sub(1));
        let mut chosen = (enter > 0).then_some(self.highlighted);
        let height = ROWS as f32 * Row::HEIGHT;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut list =
                ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
            if up + down > 0
                || ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))))
            {
                list = list.vertical_scroll_offset(
                    self.highlighted.saturating_sub(ROWS / 2).min(entries.len().saturating_sub(ROWS)) as f32
                        * Row::HEIGHT,
                );
            }
            list.show_rows(ui, Row::HEIGHT, entries.len(), |ui, visible| {
                for index in visible {
                    let PickerEntry { icon, colour, title, detail, .. } = &entries[index];
                    let row = Row {
                        icon: *icon,
                        colour: *colour,
                        title,
                        detail,
                        is_selected: index == self.highlighted,
                    };
                    let response = row.show(ui, &format!("Choose {title}"), Sense::CLICK);
                    if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                        self.highlighted = index;
                    }
                    chosen = chosen.or(response.clicked().then_some(index));
                }
            });
        });
        ui.separator();
        ScrollArea::vertical()
            .id_salt("about")
            .auto_shrink(false)
            .min_scrolled_height(110.0)
            .max_height(110.0)
            .show(ui, |ui| {
                let project = &session.project;
                match entries.get(self.highlighted).map(|entry| &entry.choice) {
                    Some(Choice::Type(name)) => {
                        project.manifest().get(name).into_iter().for_each(|node| describe(ui, node))
                    }
                    Some(Choice::File(name)) => {
                        project.tree(name).into_iter().for_each(|tree| doc_label(ui, &tree.file().comment()))
                    }
                    Some(Choice::Sketch(sketch)) => doc_label(ui, &sketch.doc()),
                    Some(Choice::SearchMatch(SearchMatch { target: MatchTarget::Bytes(_), .. })) => {}
                    Some(Choice::SearchMatch(SearchMatch {
                        file, target: MatchTarget::Node(path), ..
                    })) => project
                        .tree(file)
                        .and_then(|tree| tree.node(path))
                        .into_iter()
                        .for_each(|node| doc_label(ui, &node.comment())),
                    None => doc_label(ui, if self.query.is_empty() { "" } else { "Nothing matches." }),
                }
            });
        chosen
    }

    fn query_ui(&mut self, ui: &mut Ui) {
        let name = match self.purpose {
            Purpose::Add => "Add a node",
            Purpose::Wrap => "Wrap in",
            Purpose::ChangeType => "Change the type to",
            Purpose::GoToFile => "Go to a file",
            Purpose::Find => "Find in trees, scenarios and tests",
        };
        let before = self.query.clone();
        let id = ui.unique_id().with("query");
        ui.memory_mut(|memory| memory.request_focus(id));
        let field = TextEdit::singleline(&mut self.query)
            .id(id)
            .hint_text(if self.purpose == Purpose::Add { "Add a node, or name a new one" } else { name })
            .desired_width(f32::INFINITY)
            .margin(vec2(8.0, 6.0));
        ui.add(field.font(egui::FontId::proportional(15.0))).accessible_name(name);
        if self.query != before {
            (self.entries, self.highlighted) = (None, 0);
        }
    }
}

fn entries(purpose: Purpose, query: &str, session: &Session) -> Vec<PickerEntry> {
    let children = session.node().map_or(0, |(_, node)| node.child_count());
    let fits = |kind: NodeKind| match (purpose, Holds::of(kind)) {
        (Purpose::Wrap, holds) => holds != Holds::Nothing,
        (Purpose::ChangeType, Holds::One) => children <= 1,
        (Purpose::ChangeType, Holds::Nothing) => children == 0,
        _ => true,
    };
    let manifest = session.project.manifest();
    let mut types = search(manifest, query);
    types.retain(|node| fits(node.kind));
    if purpose == Purpose::ChangeType && query.is_empty() {
        types.sort_by_key(|node| Some(node.kind) != session.node().and_then(|(_, node)| node.kind()));
    }
    let types = types.into_iter().map(|node| PickerEntry {
        choice: Choice::Type(node.name.clone()),
        icon: Icon::of_node(Some(node.kind), &node.name),
        colour: theme::kind_colour(Some(node.kind)),
        title: node.name.clone(),
        detail: match matched_synonym(manifest, query, node) {
            Some(word) => format!("\"{word}\" elsewhere. {}", node.doc),
            None => node.doc.clone(),
        },
    });
    let mut files: Vec<_> = session
        .project
        .sources()
        .iter()
        .filter_map(|file| Some((closeness(query, file.name())?, file)))
        .collect();
    files.retain(|(_, file)| {
        purpose != Purpose::Add || (file.is_tree() && file.name() != session.selection().tree)
    });
    files.sort_by_key(|(rank, _)| *rank);
    let files = files.into_iter().map(|(_, file)| {
        let ((icon, colour), title) = (file_icon(file), file.name().to_owned());
        let detail = session.project.tree(&title).map(|tree| tree.file().comment()).unwrap_or_default();
        PickerEntry { choice: Choice::File(title.clone()), icon, colour, title, detail }
    });
    match purpose {
        Purpose::Add => {
            let mut all: Vec<PickerEntry> = types.chain(files).collect();
            all.sort_by_cached_key(|entry| match &entry.choice {
                Choice::Type(name) => manifest.get(name).and_then(|node| rank(manifest, query, node)),
                _ => closeness(query, &entry.title).map(Rank::Name),
            });
            all.extend(new_sketches(query, session.assistant(), manifest).into_iter().map(|sketch| {
                PickerEntry {
                    icon: Icon::PLUS,
                    colour: theme::kind_colour(Some(sketch.kind())),
                    title: sketch.title(),
                    detail: sketch.summary().to_owned(),
                    choice: Choice::Sketch(sketch),
                }
            }));
            all
        }
        Purpose::Wrap | Purpose::ChangeType => types.collect(),
        Purpose::GoToFile => files.collect(),
        Purpose::Find => {
            let mut found = find(query, session);
            found.sort_by_key(|found| {
                (
                    !matches!(&found.target, MatchTarget::Node(path) if !path.is_empty()),
                    found.file != session.tab(),
                )
            });
            let entry = |found: SearchMatch| PickerEntry {
                icon: found.icon,
                colour: theme::kind_colour(found.kind),
                title: found.title.clone(),
                detail: found.detail.clone(),
                choice: Choice::SearchMatch(found),
            };
            found.into_iter().map(entry).collect()
        }
    }
}
