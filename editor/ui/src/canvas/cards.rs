//! Draws the visible cards and their edges, and handles clicks, drags and tooltips on them.

use egui::accesskit::Role;
use egui::{
    CursorIcon, DragAndDrop, PointerButton, Rect, Response, RichText, Sense, Stroke, Ui, WidgetInfo, vec2,
};
use sortie_sim::timeline::NodeStatus;

use super::graph::{Card, ChildRole, Fold, Graph};
use super::live_places::task_within;
use super::paint::{CardPainter, CardState, MIN_TEXT_ZOOM};
use super::{Canvas, Dragged, Metric};
use crate::commands::{Command, Commands};
use crate::live::{Live, Marks};
use crate::project::Selection;
use crate::session::Session;
use crate::theme;
use crate::widgets::{doc_label, problem_label};

impl Graph {
    pub(super) fn paint_edges(
        &self,
        brush: &CardPainter,
        rects: &[Rect],
        is_running: impl Fn(usize) -> bool,
    ) {
        let mut running = Vec::new();
        let edge = |parent: usize, child: usize, stroke| match self.cards[child]
            .role
            .is_some_and(ChildRole::is_result_ignored)
        {
            true => brush.dashed_edge(rects[parent], rects[child], stroke),
            false => brush.edge(rects[parent], rects[child], stroke),
        };
        for (parent, card) in self.cards.iter().enumerate().filter(|(_, card)| card.stacked_child().is_none())
        {
            for &child in card
                .children
                .iter()
                .filter(|&&child| brush.painter.clip_rect().intersects(rects[parent] | rects[child]))
            {
                if is_running(child) {
                    running.push((parent, child));
                } else {
                    edge(parent, child, Stroke::new(1.3, theme::mix(theme::line(), theme::faint(), 0.6)));
                }
            }
        }
        running
            .into_iter()
            .for_each(|(parent, child)| edge(parent, child, Stroke::new(2.2, theme::running())));
    }
}

impl Canvas {
    pub(super) fn marks(&self, index: usize, live: Option<&Live>) -> Marks {
        let place = live.and_then(|_| self.live_places.place(&self.graph.cards[index]));
        let marks = live.zip(place).map(|(live, place)| live.overlay().marks(&place)).unwrap_or_default();
        // Shading has one meaning at a time, so test coverage overrides "never reached".
        Marks { is_never_reached: marks.is_never_reached && !self.untested.is_known(), ..marks }
    }

    fn is_untested(&self, index: usize, session: &Session) -> bool {
        let card = &self.graph.cards[index];
        session.project.sources().get(&card.tree).is_some_and(|tree| self.untested.has(tree, card.offset))
    }

    pub(super) fn cards_ui(
        &mut self,
        ui: &mut Ui,
        brush: &CardPainter,
        rects: &[Rect],
        session: &mut Session,
        mut live: Option<&mut Live>,
        commands: &mut Commands,
    ) {
        let in_view = ui.clip_rect().expand(20.0);
        self.graph.paint_edges(brush, rects, |index| {
            self.marks(index, live.as_deref()).status == Some(NodeStatus::Running)
        });
        let is_in_drag = self.is_in_drag(ui, session);
        let mut shown = Vec::new();
        for index in (0..rects.len()).filter(|&index| in_view.intersects(rects[index])) {
            let (card, marks) = (&self.graph.cards[index], self.marks(index, live.as_deref()));
            let response =
                ui.interact(rects[index], ui.unique_id().with(card.key), Sense::CLICK | Sense::DRAG);
            let is_selected = is_selected(card, session.selection());
            let is_untested = self.is_untested(index, session);
            response.widget_info(|| WidgetInfo {
                current_text_value: Some(state_in_words(card, marks, is_untested)),
                ..WidgetInfo::selected(
                    Role::TreeItem,
                    true,
                    is_selected,
                    format!("{} node", card.label.title),
                )
            });
            ui.ctx().accesskit_node_builder(response.id, |node| {
                let texts = [card.role.map_or("", ChildRole::word), &card.heading, &card.detail];
                node.set_description(
                    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(": "),
                );
            });
            let heat = marks.share.and_then(|share| match self.metric {
                Metric::Agents => None,
                Metric::Visits => Some(share.visits),
                Metric::Time => Some(share.time),
            });
            let is_faded = !card.is_enabled
                || is_untested
                || is_in_drag(card)
                || session.project.tree(&card.tree).is_none();
            let look = CardState { marks, is_selected, is_hovered: response.hovered(), is_faded, heat };
            let hides_task = card.fold == Fold::Closed && marks.status == Some(NodeStatus::Running);
            let task = live.as_deref().filter(|_| hides_task).and_then(|live| {
                task_within(&self.live_places.place(card)?, live.overlay(), session.project.manifest())
            });
            brush.card(card, rects[index], look, task.as_deref());
            shown.push((index, look, response));
        }
        // Markers, badges and handles overlap neighbouring cards, so they are drawn after all the cards.
        for (index, look, response) in shown {
            if brush.zoom >= MIN_TEXT_ZOOM {
                brush.markers(&self.graph.cards[index], rects[index], look);
                self.badge_ui(ui, brush, index, (rects[index], look), live.as_deref_mut());
                if let Some(live) = live.as_deref_mut() {
                    self.gauge_ui(ui, brush, index, (rects[index], look.marks), live);
                }
                self.fold_handle_ui(ui, brush, index, rects[index], session);
            }
            self.handle_pointer(index, &response, session);
            response.context_menu(|ui| {
                if self.graph.cards[index].notes.iter().any(|note| note.change.is_some()) {
                    self.revert_menu(ui, &self.graph.cards[index], session);
                    ui.separator();
                }
                commands.menu(ui, session, Command::ON_NODES);
                if let Some((live, place)) =
                    live.as_deref_mut().zip(self.live_places.place(&self.graph.cards[index]))
                    && !live.overview().is_read_only
                {
                    ui.separator();
                    live.breakpoint_menu(ui, &place);
                }
            });
            // An open tooltip would otherwise stay on top of a dialog, for as long as the pointer rests.
            if !DragAndDrop::has_any_payload(ui.ctx())
                && ui.memory(|memory| memory.top_modal_layer().is_none())
            {
                response.on_hover_ui(|ui| {
                    tooltip(
                        ui,
                        &self.graph.cards[index],
                        look.marks,
                        self.is_untested(index, session),
                        session,
                    )
                });
            }
        }
    }

    fn badge_ui(
        &self,
        ui: &Ui,
        brush: &CardPainter,
        index: usize,
        (rect, look): (Rect, CardState),
        live: Option<&mut Live>,
    ) {
        let (card, agents) = (&self.graph.cards[index], look.marks.agents);
        if let Some(share) = look.heat {
            let badge = brush.badge(rect, percent(share), theme::hovered(), theme::text());
            let name = format!(
                "{}: {} of {}",
                card.label.title,
                percent(share),
                if self.metric == Metric::Time { "time" } else { "ticks" }
            );
            ui.interact(badge, ui.unique_id().with((card.key, "share")), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Label, true, &name));
        } else if agents > 0 && self.metric == Metric::Agents && self.graph.top_of_stack(index) == index {
            let id = ui.unique_id().with((card.key, "agents"));
            let is_hovered = ui.ctx().read_response(id).is_some_and(|response| response.hovered());
            let fill = theme::mix(theme::raised(), theme::accent(), if is_hovered { 0.6 } else { 0.3 });
            let response =
                ui.interact(brush.badge(rect, agents.to_string(), fill, theme::strong()), id, Sense::CLICK);
            let name = format!("{agents} in {}", card.label.title);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
            let response = response
                .on_hover_cursor(CursorIcon::PointingHand)
                .on_hover_text(format!("{name} now. Click to select them."));
            if let Some((live, place)) = live.zip(self.live_places.place(card)).filter(|_| response.clicked())
            {
                live.select_agents_at(&place);
            }
        }
    }

    fn fold_handle_ui(
        &mut self,
        ui: &Ui,
        brush: &CardPainter,
        index: usize,
        rect: Rect,
        session: &mut Session,
    ) {
        let card = &self.graph.cards[index];
        let verb = match card.fold {
            Fold::Fixed => return,
            Fold::Open => "Fold",
            Fold::Closed => "Unfold",
        };
        let centre = brush.handle_centre(rect);
        let area = Rect::from_center_size(centre, vec2(16.0, 18.0) * brush.zoom);
        let response = ui.interact(area, ui.unique_id().with((card.key, "fold")), Sense::CLICK);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {}", card.label.title)));
        brush.handle(centre, card.fold, response.hovered());
        if response.on_hover_text(verb).clicked() {
            self.select_card(index, session);
            self.toggle_fold(index);
            ui.ctx().request_repaint();
        }
    }

    fn handle_pointer(&mut self, index: usize, response: &Response, session: &mut Session) {
        let card = &self.graph.cards[index];
        let (was_selected, modifiers) =
            (is_selected(card, session.selection()), response.ctx.input(|input| input.modifiers));
        let starts_drag = response.drag_started_by(PointerButton::Primary);
        if response.clicked()
            && (modifiers.command || modifiers.shift)
            && *card.tree == *session.selection().tree
        {
            let mut paths = session.selection().paths.clone();
            paths.retain(|path| *path != card.path);
            paths.extend((!was_selected).then(|| card.path.clone()));
            session.select_in_view(Selection::new(&card.tree, paths));
        } else if response.double_clicked() && was_selected {
            match &card.called_tree {
                Some(called) if session.project.sources().get(called).is_some() => session.open(called),
                _ => self.toggle_fold(index),
            }
        } else if response.clicked() || (!was_selected && (starts_drag || response.secondary_clicked())) {
            self.select_card(index, session);
        }
        if starts_drag {
            DragAndDrop::set_payload(&response.ctx, Dragged::Selection);
        }
    }
}

pub(super) fn is_selected(card: &Card, selection: &Selection) -> bool {
    selection.paths.contains(&card.path) && *card.tree == *selection.tree
}

fn percent(share: f32) -> String {
    if share > 0.0 && share < 0.01 { "<1%".into() } else { format!("{:.0}%", share * 100.0) }
}

/// Describes the card's colours and marks in words, for its tooltip and for screen readers.
fn state_in_words(card: &Card, marks: Marks, is_untested: bool) -> String {
    let flags = [
        (!card.is_enabled, "disabled"),
        (marks.is_never_reached, "never reached"),
        (is_untested, "no test reaches it"),
        (card.is_sketch, "a sketch"),
        (marks.has_breakpoint, "has a breakpoint"),
    ];
    let words = marks
        .status
        .map(NodeStatus::word)
        .into_iter()
        .chain(flags.into_iter().filter_map(|(is, word)| is.then_some(word)));
    words
        .chain(card.notes.iter().map(|note| note.words.as_str()))
        .map(str::to_owned)
        .chain(card.severity().map(|severity| {
            format!("has {}", if severity == sortie::Severity::Error { "an error" } else { "a warning" })
        }))
        .collect::<Vec<_>>()
        .join(", ")
}

fn tooltip(ui: &mut Ui, card: &Card, marks: Marks, is_untested: bool, session: &Session) {
    let Some(node) = session.project.tree_to_show(&card.tree).and_then(|tree| tree.node(&card.path)) else {
        return;
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(node.type_name()).color(theme::kind_colour(card.kind)));
        ui.weak(state_in_words(card, marks, is_untested));
    });
    if card.label.is_sentence {
        ui.colored_label(theme::value(), &card.label.detail);
    }
    match &card.called_tree {
        Some(called) => {
            let about =
                session.project.tree_to_show(called).map(|tree| tree.file().comment()).unwrap_or_default();
            doc_label(ui, &format!("{about}\n\nDouble-click to open `{called}`."));
        }
        None => node.declaration().into_iter().for_each(|declaration| doc_label(ui, &declaration.doc)),
    }
    if !card.comment.is_empty() {
        ui.colored_label(theme::comment(), &card.comment);
    }
    if let Some(share) = marks.share {
        ui.weak(format!(
            "Visited in {} of ticks, and takes {} of the time.",
            percent(share.visits),
            percent(share.time)
        ));
    }
    card.problems.iter().take(4).for_each(|problem| problem_label(ui, problem));
}
