//! The tree as a graph of cards, lit by what is running.

mod bearings;
mod boxing;
mod camera;
mod cards;
mod dragging;
mod dropping;
mod gauges;
mod graph;
mod keyboard;
mod layout;
mod lights;
mod memory;
mod offers;
mod paint;

use std::collections::{HashMap, HashSet};

use egui::{PointerButton, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, accesskit::Role};
use sortie::Place;

use self::camera::Camera;
pub(crate) use self::dropping::Dragged;
use self::graph::{Fold, Graph, Identity};
use self::lights::Lights;
pub(crate) use self::memory::ViewMemory;
use self::paint::Brush;
use crate::commands::{Command, Commands};
use crate::live::Live;
use crate::session::Session;
use crate::theme;

/// Seconds in which a card or the camera goes about two thirds of its way.
const GLIDE_SECONDS: f32 = 0.05;

/// The figure that each card shows about the whole fleet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Figure {
    #[default]
    Agents,
    Visits,
    Time,
}

/// How one tab is looked at.
#[derive(Default)]
struct View {
    camera: Camera,
    toggled: HashSet<Identity>,
}

#[derive(Default)]
pub(crate) struct Canvas {
    pub(crate) figure: Figure,
    /// The nodes to shade.
    pub(crate) untested: crate::testing::Untested,
    view: View,
    other_views: HashMap<String, View>,
    graph: Graph,
    lights: Lights,
    scores: gauges::Scores,
    boxing: Option<boxing::Boxing>,
    /// The running card that the camera last went to.
    followed: Option<Identity>,
    /// The tab that `graph` shows.
    tab: String,
    /// The revision that `graph` shows, or `None` if a fold has changed since.
    revision: Option<u64>,
    /// How far each card still is from its place, after an edit has moved it.
    lag: Vec<Vec2>,
    /// The card that was selected last, which tells two unfoldings of one subtree apart.
    cursor: Option<Identity>,
    size: Vec2,
    /// The tree's shape or the view's size has changed since the camera framed it.
    needs_framing: bool,
}

impl Canvas {
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        mut live: Option<&mut Live>,
        commands: &mut Commands,
    ) {
        let (area, background) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(1.0)), Sense::CLICK | Sense::DRAG);
        background.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        ui.shrink_clip_rect(area);
        self.resize(area.size(), session);
        self.refresh(ui, session);
        self.begin_box(ui, area, &background, session);
        session.follows_running &= !self.steer(ui, area, &background);
        if let Some(live) = &mut live {
            self.lights.update(live.overlay(), &session.project);
            self.scores.update(live.overview());
            live.select_node(self.selected_place(session));
        }
        let running = live.as_deref().map(|live| self.running(Some(live)));
        self.follow(running.as_deref().unwrap_or_default(), session);
        self.glide(ui);

        let to_screen = self.view.camera.to_screen(area);
        let brush = Brush { painter: ui.painter().clone(), zoom: to_screen.scaling };
        brush.painter.rect_filled(area, 0, theme::backdrop());
        brush.grid(to_screen * Pos2::ZERO);
        let places = self.graph.cards.iter().zip(&self.lag);
        let rects: Vec<Rect> = places.map(|(card, &lag)| to_screen * card.rect.translate(lag)).collect();
        self.cards_ui(ui, &brush, &rects, session, live, commands);
        self.drag_ui(ui, &brush, area, session);
        self.box_ui(ui, area, session);
        self.bearings_ui(ui, area, running.as_deref(), session);
        offers::ui(ui, area, session, commands);

        if background.clicked() || background.secondary_clicked() {
            session.select_nothing();
        }
        if background.double_clicked() {
            commands.ask(Command::Add);
        }
        background.context_menu(|ui| {
            commands.menu(
                ui,
                session,
                &[&[Command::Add, Command::Paste], &[Command::Fit, Command::FoldAll, Command::UnfoldAll]],
            )
        });
    }

    /// A pane that opens must not cover the selection.
    fn resize(&mut self, size: Vec2, session: &Session) {
        let seen = self.view.camera.in_view(self.size);
        if std::mem::replace(&mut self.size, size) != size {
            self.needs_framing = true;
            let selected = self.selected(session).map(|index| self.graph.cards[index].rect);
            selected
                .filter(|rect| seen.contains_rect(*rect))
                .into_iter()
                .for_each(|rect| self.view.camera.reveal(rect, size));
        }
    }

    /// Brings the cards up to date with the text, and the camera with the selection.
    fn refresh(&mut self, ui: &Ui, session: &mut Session) {
        if self.tab != session.tab() {
            let view = self.other_views.remove(session.tab()).unwrap_or_default();
            let left = std::mem::replace(&mut self.tab, session.tab().to_owned());
            self.other_views.insert(left, std::mem::replace(&mut self.view, view));
            (self.graph, self.revision) = (Graph::default(), None);
        }
        if self.revision != Some(session.project.revision()) {
            self.rebuild(ui, session);
        }
        let (reveals, jumps) =
            (std::mem::take(&mut session.reveal_on_canvas), std::mem::take(&mut session.has_jumped));
        while reveals && let Some(hider) = self.hider_of_selection(session) {
            self.toggle_fold(hider);
            self.rebuild(ui, session);
        }
        if session.selection().tree != self.tab
            && !self.shows(&session.selection().tree, session)
            && session.tree().is_some_and(|tree| tree.node(&[0]).is_some())
        {
            session.select_nothing();
        }
        let selected = self.selected(session).map(|index| self.graph.cards[index].rect);
        if let Some(bounds) = self
            .graph
            .bounds
            .filter(|_| std::mem::take(&mut self.needs_framing) && !self.view.camera.is_steered)
        {
            let subject = self.selected(session).unwrap_or(0);
            self.view.camera.frame(bounds, self.graph.branch_rect(subject), self.size);
            self.view.camera.reveal(self.graph.cards[subject].rect, self.size);
        }
        if let Some(rect) = selected.filter(|_| jumps) {
            self.view.camera.land(rect, self.size);
            session.follows_running = false;
        } else if let Some(rect) =
            selected.filter(|_| reveals && !ui.input(|input| input.pointer.primary_down()))
        {
            self.view.camera.reveal(rect, self.size);
        }
    }

    fn rebuild(&mut self, ui: &Ui, session: &Session) {
        let mut graph = Graph::new(&session.project, &self.tab, &self.view.toggled);
        ui.ctx().fonts_mut(|fonts| layout::lay_out(&mut graph, fonts));
        let was: HashMap<Identity, usize> =
            self.graph.cards.iter().enumerate().map(|(index, card)| (card.key, index)).collect();
        let moved = self.drift(&graph, &was, session);
        self.view.camera.keep_up(moved);
        let lag = |card: &graph::Card| {
            was.get(&card.key).map_or(Vec2::ZERO, |&old| {
                self.graph.cards[old].rect.min + self.lag[old] + moved - card.rect.min
            })
        };
        self.lag = graph.cards.iter().map(lag).collect();
        let (is_edit, seen) =
            (self.revision.is_some() && self.graph.bounds.is_some(), self.view.camera.in_view(self.size));
        let is_seen = |graph: &Graph, seen: Rect| graph.cards.iter().any(|card| seen.intersects(card.rect));
        if !is_edit {
            self.needs_framing = true;
        } else if is_seen(&self.graph, seen.translate(-moved)) && !is_seen(&graph, seen) {
            (self.needs_framing, self.view.camera.is_steered) = (true, false);
        } else {
            self.view.camera.is_steered |=
                graph.cards.iter().any(|card| session.project.unsaved().contains(&*card.tree));
        }
        self.lights = Lights::new(&graph);
        (self.graph, self.revision) = (graph, Some(session.project.revision()));
    }

    /// How far the layout has moved what is being looked at: the selected card if that is still in its
    /// place in the tree, or else most of the cards in view. `was` has each key's index in the old graph.
    fn drift(&self, new: &Graph, was: &HashMap<Identity, usize>, session: &Session) -> Vec2 {
        let (seen, selection) = (self.view.camera.in_view(self.size), session.selection());
        let mut counts: HashMap<[i32; 2], usize> = HashMap::new();
        for card in &new.cards {
            let Some(old) =
                was.get(&card.key).map(|&old| &self.graph.cards[old]).filter(|old| seen.intersects(old.rect))
            else {
                continue;
            };
            let moved = card.rect.min - old.rect.min;
            if card.path == old.path
                && selection.paths.last() == Some(&card.path)
                && *card.tree == *selection.tree
            {
                return moved;
            }
            *counts.entry([moved.x, moved.y].map(|part| part.round() as i32)).or_default() += 1;
        }
        let commonest = counts.into_iter().max_by_key(|&([x, y], count)| (count, -x.abs() - y.abs(), x, y));
        commonest.map_or(Vec2::ZERO, |([x, y], _)| Vec2::new(x as f32, y as f32))
    }

    /// True if the user has panned.
    fn steer(&mut self, ui: &Ui, area: Rect, background: &egui::Response) -> bool {
        let camera = &mut self.view.camera;
        let is_over = ui.rect_contains_pointer(area);
        let (scroll, zoom, pointer) =
            ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta(), input.pointer.hover_pos()));
        let is_dragged = (background.dragged() && self.boxing.is_none())
            || (is_over && ui.input(|input| input.pointer.button_down(PointerButton::Middle)));
        if is_dragged {
            camera.pan(ui.input(|input| input.pointer.delta()));
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        if is_over && scroll != Vec2::ZERO {
            camera.pan(scroll);
        }
        if let Some(pointer) = pointer.filter(|_| is_over && zoom != 1.0) {
            camera.zoom(zoom, pointer - area.min.to_vec2());
        }
        is_dragged || (is_over && scroll != Vec2::ZERO)
    }

    fn glide(&mut self, ui: &Ui) {
        let share = 1.0 - (-ui.input(|input| input.stable_dt) / GLIDE_SECONDS).exp();
        let mut is_moving = self.view.camera.glide(share);
        for lag in self.lag.iter_mut().filter(|lag| **lag != Vec2::ZERO) {
            *lag = if lag.length() < 1.0 { Vec2::ZERO } else { *lag * (1.0 - share) };
            is_moving = true;
        }
        if is_moving {
            ui.ctx().request_repaint();
        }
    }

    /// True if the tree is the tab's, or is unfolded in it.
    pub(crate) fn shows(&self, tree: &str, session: &Session) -> bool {
        self.tab == session.tab() && self.graph.cards.iter().any(|card| *card.tree == *tree)
    }

    fn selected(&self, session: &Session) -> Option<usize> {
        let selection = session.selection();
        self.graph.find(&selection.tree, selection.paths.last()?, self.cursor)
    }

    fn selected_place(&self, session: &Session) -> Option<Place> {
        self.lights.place(&self.graph.cards[self.selected(session)?])
    }

    /// The folded card that the selected node is hidden in.
    fn hider_of_selection(&self, session: &Session) -> Option<usize> {
        let selection = session.selection();
        let path = selection.paths.last()?;
        let hides = |card: &graph::Card| {
            card.fold == Fold::Closed && card.path.len() < path.len() && path.starts_with(&card.path)
        };
        self.graph
            .cards
            .iter()
            .position(|card| hides(card) && card.called_tree.is_none() && *card.tree == *selection.tree)
    }

    fn toggle_fold(&mut self, index: usize) {
        let card = &self.graph.cards[index];
        if card.fold != Fold::Fixed && !self.view.toggled.remove(&card.key) {
            self.view.toggled.insert(card.key);
        }
        self.revision = None;
    }

    /// Leaves only the root and its children, as an overview of a large tree.
    pub(crate) fn fold_all(&mut self) {
        let folds = |&index: &usize| {
            self.graph.cards[index].fold == Fold::Open && self.graph.top_of_stack(index) != 0
        };
        let open: Vec<usize> = (0..self.graph.cards.len()).filter(folds).collect();
        open.into_iter().for_each(|index| self.toggle_fold(index));
        self.view.camera.is_steered = false;
    }

    /// Opens every fold, and those that this brings to light.
    pub(crate) fn unfold_all(&mut self, session: &Session) {
        loop {
            let graph = Graph::new(&session.project, &self.tab, &self.view.toggled);
            let closed: HashSet<Identity> =
                graph.cards.iter().filter(|card| card.fold == Fold::Closed).map(|card| card.key).collect();
            if closed.is_empty() {
                return self.revision = None;
            }
            self.view.toggled = &self.view.toggled ^ &closed;
        }
    }

    pub(crate) fn reset_folds(&mut self) {
        self.view.toggled.clear();
        self.revision = None;
    }

    pub(crate) fn fit(&mut self) {
        self.graph.bounds.into_iter().for_each(|bounds| self.view.camera.fit(bounds, self.size));
    }

    pub(crate) fn zoom(&mut self, factor: f32) {
        self.view.camera.zoom(factor, (self.size / 2.0).to_pos2());
    }
}
