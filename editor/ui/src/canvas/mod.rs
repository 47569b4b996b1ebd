//! The canvas: the open tree as a graph of cards, coloured by what is running.
//!
//! The text is the document, so the canvas keeps no model of its own. When the text or a fold changes,
//! `graph` builds new cards and `layout` places them. A new layout can move every card, which would make the
//! view jump on each edit. So `rebuild` matches old cards to new by key, shifts the camera along with what
//! the user is looking at, and lets the other cards ease to their new places.

mod box_select;
mod camera;
mod cards;
mod change_marks;
mod dragging;
mod drop_target;
mod gauges;
mod graph;
mod hint_bar;
mod keyboard;
mod layout;
mod live_places;
mod memory;
mod navigation;
mod outline;
mod paint;
mod still;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::{PointerButton, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, accesskit::Role};
use sortie::Place;

use self::camera::CanvasCamera;
pub(crate) use self::drop_target::Dragged;
pub(crate) use self::graph::Folds;
use self::graph::{Fold, Graph, Identity};
use self::live_places::LivePlaces;
pub(crate) use self::memory::ViewMemory;
use self::paint::CardPainter;
pub(crate) use self::still::Still;
use crate::commands::{Command, Commands};
use crate::live::Live;
use crate::review::ChangedFiles;
use crate::session::Session;
use crate::theme;

/// The time constant of easing: a card or the camera covers about two thirds of its distance in this many
/// seconds.
const GLIDE_SECONDS: f32 = 0.05;

/// A tree of this many cards opens with its top branches folded, unless they are all in view as it is.
const MANY_CARDS: usize = 100;

/// The statistic over all agents that each card shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Metric {
    #[default]
    Agents,
    Visits,
    Time,
}

/// The camera and the folds of one tab.
#[derive(Default)]
struct TabView {
    camera: CanvasCamera,
    toggled: Folds,
    /// True once the tab has been shown, and so has been folded if it is large.
    has_opened: bool,
}

#[derive(Default)]
pub(crate) struct Canvas {
    pub(crate) metric: Metric,
    /// The nodes that no test reaches, which are shaded.
    pub(crate) untested: sortie_sim::tree_tests::Untested,
    /// True if a large tree gets a button that opens the outline.
    pub(crate) offers_outline: bool,
    outline: outline::Outline,
    /// The changes that are marked on the cards.
    changes: Option<Arc<ChangedFiles>>,
    /// True if `changes` is newer than `graph`.
    has_new_marks: bool,
    view: TabView,
    other_views: HashMap<String, TabView>,
    graph: Graph,
    live_places: LivePlaces,
    scores: gauges::Scores,
    box_selection: Option<box_select::BoxSelection>,
    /// The running card that the camera last went to.
    followed: Option<Identity>,
    /// The tab that `graph` shows.
    tab: String,
    /// The revision that `graph` shows, or `None` if a fold has changed since.
    revision: Option<u64>,
    /// Each card's remaining offset from its place, while it eases there after an edit.
    lag: Vec<Vec2>,
    /// The card that was selected last, which distinguishes two unfolded calls of the same subtree.
    cursor: Option<Identity>,
    size: Vec2,
    /// True if the tree's shape or the view's size has changed since the camera last framed the tree.
    needs_framing: bool,
}

impl Canvas {
    /// Shows the open tab's tree in all the remaining space, and handles the pointer.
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
        session.follows_running &= !self.pan_and_zoom(ui, area, &background);
        if let Some(live) = &mut live {
            self.live_places.update(live.overlay(), &session.project);
            self.scores.update(live.overview());
            live.select_node(self.selected_place(session));
        }
        let running = live.as_deref().map(|live| self.running(Some(live)));
        self.follow(running.as_deref().unwrap_or_default(), session);
        self.glide(ui);

        let to_screen = self.view.camera.to_screen(area);
        let brush = CardPainter { painter: ui.painter().clone(), zoom: to_screen.scaling };
        brush.painter.rect_filled(area, 0, theme::backdrop());
        brush.grid(to_screen * Pos2::ZERO);
        let places = self.graph.cards.iter().zip(&self.lag);
        let rects: Vec<Rect> = places.map(|(card, &lag)| to_screen * card.rect.translate(lag)).collect();
        self.removed_ui(ui, &brush, to_screen, session);
        self.cards_ui(ui, &brush, &rects, session, live, commands);
        self.drag_ui(ui, &brush, area, session);
        self.box_ui(ui, area, session);
        self.navigation_ui(ui, area, running.as_deref(), session, commands);
        hint_bar::ui(ui, area, session, commands);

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

    /// Records the view's size, and keeps the tree and the selection in view when a pane opens over them.
    fn resize(&mut self, size: Vec2, session: &Session) {
        let seen = self.view.camera.in_view(self.size);
        let old = std::mem::replace(&mut self.size, size);
        if old != size {
            self.needs_framing = true;
            if let Some(bounds) = self.graph.bounds.filter(|_| self.view.camera.is_manual) {
                self.view.camera.resize(bounds, old, size);
            }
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
        if std::mem::take(&mut self.has_new_marks) || self.revision != Some(session.project.revision()) {
            self.rebuild(ui, session);
        }
        if self.graph.bounds.is_some()
            && !std::mem::replace(&mut self.view.has_opened, true)
            && self.fold_if_large()
        {
            self.graph = Graph::default();
            self.rebuild(ui, session);
        }
        let (reveals, jumps) =
            (std::mem::take(&mut session.reveal_on_canvas), std::mem::take(&mut session.has_jumped));
        while reveals && let Some(folded) = self.fold_hiding_selection(session) {
            self.toggle_fold(folded);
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
            .filter(|_| std::mem::take(&mut self.needs_framing) && !self.view.camera.is_manual)
        {
            let subject = self.selected(session).unwrap_or(0);
            self.view.camera.frame(bounds, self.graph.branch_rect(subject), self.size);
            self.view.camera.reveal(self.graph.cards[subject].rect, self.size);
        }
        if let Some(rect) = selected.filter(|_| jumps) {
            self.view.camera.jump_to(rect, self.size);
            session.follows_running = false;
        } else if let Some(rect) =
            selected.filter(|_| reveals && !ui.input(|input| input.pointer.primary_down()))
        {
            self.view.camera.reveal(rect, self.size);
        }
    }

    /// Folds the top branches if they would open out of view, and returns true if it did. A parent is centred on its
    /// children, so the top branches of a large tree are far apart.
    fn fold_if_large(&mut self) -> bool {
        let (graph, mut camera) = (&self.graph, CanvasCamera::default());
        graph.bounds.into_iter().for_each(|bounds| camera.frame(bounds, graph.cards[0].rect, self.size));
        let (tops, seen) = (graph.top_branches(), camera.in_view(self.size).y_range());
        let in_view = tops.iter().filter(|&&top| seen.contains(graph.stack_rect(top).center().y)).count();
        if in_view == tops.len() || (in_view > 0 && graph.cards.len() < MANY_CARDS) {
            return false;
        }
        let bottoms = tops.iter().filter_map(|&top| graph.stack(top).last());
        let open = Vec::from_iter(bottoms.filter(|&index| graph.cards[index].fold == Fold::Open));
        open.into_iter().for_each(|index| self.toggle_fold(index));
        true
    }

    pub(crate) fn folds(&self) -> &Folds {
        &self.view.toggled
    }

    /// Builds and lays out a new graph, keeping the view steady.
    fn rebuild(&mut self, ui: &Ui, session: &Session) {
        let changes = self.changes.clone().unwrap_or_default();
        let graph = Graph::laid_out(ui.ctx(), &session.project, &self.tab, &self.view.toggled, &changes);
        let was: HashMap<Identity, usize> =
            self.graph.cards.iter().enumerate().map(|(index, card)| (card.key, index)).collect();
        let moved = self.layout_shift(&graph, &was, session);
        self.view.camera.compensate(moved);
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
            (self.needs_framing, self.view.camera.is_manual) = (true, false);
        } else {
            self.view.camera.is_manual |=
                graph.cards.iter().any(|card| session.project.unsaved().contains(&*card.tree));
        }
        self.live_places = LivePlaces::new(&graph);
        (self.graph, self.revision) = (graph, Some(session.project.revision()));
    }

    /// Returns how far the new layout has moved what the user is looking at.
    ///
    /// This is the movement of the selected card, if it is visible and has kept its path. Otherwise it is the
    /// most common movement among the visible cards. `was` maps each key to its index in the old graph.
    fn layout_shift(&self, new: &Graph, was: &HashMap<Identity, usize>, session: &Session) -> Vec2 {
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

    /// Pans and zooms with the pointer. Returns true if the user panned.
    fn pan_and_zoom(&mut self, ui: &Ui, area: Rect, background: &egui::Response) -> bool {
        let camera = &mut self.view.camera;
        let is_over = ui.rect_contains_pointer(area);
        let (scroll, zoom, pointer) =
            ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta(), input.pointer.hover_pos()));
        let is_dragged = (background.dragged() && self.box_selection.is_none())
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

    /// Returns true if `tree` is the open tab's tree, or is unfolded in it.
    pub(crate) fn shows(&self, tree: &str, session: &Session) -> bool {
        self.tab == session.tab() && self.graph.cards.iter().any(|card| *card.tree == *tree)
    }

    fn selected(&self, session: &Session) -> Option<usize> {
        let selection = session.selection();
        self.graph.find(&selection.tree, selection.paths.last()?, self.cursor)
    }

    fn selected_place(&self, session: &Session) -> Option<Place> {
        self.live_places.place(&self.graph.cards[self.selected(session)?])
    }

    /// Returns the folded card that hides the selected node.
    fn fold_hiding_selection(&self, session: &Session) -> Option<usize> {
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

    /// Folds everything but the root and its children, to give an overview of a large tree.
    pub(crate) fn fold_all(&mut self) {
        let folds = |&index: &usize| {
            self.graph.cards[index].fold == Fold::Open && self.graph.top_of_stack(index) != 0
        };
        let open: Vec<usize> = (0..self.graph.cards.len()).filter(folds).collect();
        open.into_iter().for_each(|index| self.toggle_fold(index));
        self.view.camera.is_manual = false;
    }

    /// Opens every fold, including the folds that opening others reveals.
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
