//! Navigation in a tree that is larger than the view: a minimap, a breadcrumb, and following the running
//! node.

use egui::accesskit::Role;
use egui::emath::RectTransform;
use egui::{
    Align, Button, Frame, Layout, Mesh, Rect, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2,
    WidgetInfo, vec2,
};
use sortie_sim::timeline::NodeStatus;

use super::Canvas;
use crate::commands::{Command, Commands};
use crate::icons::Icon;
use crate::live::Live;
use crate::session::Session;
use crate::theme::{self, mix};

const MARGIN: f32 = 8.0;
/// The minimap's largest size. Each axis is scaled separately, because large trees are very tall.
const MINIMAP: Vec2 = vec2(84.0, 200.0);
/// A long breadcrumb shows only the root and this many of its last nodes.
const MAX_CRUMBS: usize = 4;
/// A tree of this many nodes has a button that opens the outline.
const OUTLINE_NODES: usize = 60;

impl Canvas {
    /// Returns the cards that are running in the selected agent, in preorder. The last card is where the work
    /// is done.
    pub(super) fn running(&self, live: Option<&Live>) -> Vec<usize> {
        let (mut open, mut running) = (Vec::from_iter(self.graph.bounds.map(|_| 0)), Vec::new());
        while let Some(index) = open.pop() {
            if self.marks(index, live).status == Some(NodeStatus::Running) {
                running.push(index);
                open.extend(self.graph.cards[index].children.iter().rev());
            }
        }
        running
    }

    /// Moves the camera to the last running card when that card changes, if the user has asked to follow it.
    pub(super) fn follow(&mut self, running: &[usize], session: &Session) {
        let card = running.last().map(|&index| &self.graph.cards[index]).filter(|_| session.follows_running);
        if let Some(card) = card.filter(|card| self.followed != Some(card.key)) {
            self.view.camera.jump_to(card.rect, self.size);
        }
        self.followed = card.map(|card| card.key);
    }

    /// Shows the minimap, the follow button and the breadcrumb, unless the whole tree fits in the view. A tree of many
    /// nodes also gets a button for the outline, even while it is folded small.
    pub(super) fn navigation_ui(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        running: Option<&[usize]>,
        session: &mut Session,
        commands: &mut Commands,
    ) {
        let Some(bounds) = self.graph.bounds else { return };
        // A tree fans out to the right, so this corner has the fewest cards.
        let mut corner = area.left_bottom() + vec2(MARGIN, -MARGIN);
        let mut stack_up = |height: f32| {
            corner.y -= height + 4.0;
            Rect::from_min_size(corner + vec2(0.0, 4.0), vec2(MINIMAP.x, height))
        };
        let button = |title| Button::new(RichText::new(title).size(12.0));
        let seen = self.view.camera.to_screen(area) * bounds;
        if seen.width() > area.width() || seen.height() > area.height() || !area.intersects(seen) {
            let tallest = MINIMAP.y.min(area.height() / 2.0).max(40.0);
            let map = stack_up((bounds.height() * MINIMAP.x / bounds.width()).clamp(40.0, tallest));
            self.minimap_ui(ui, area, (map, bounds), running.unwrap_or_default(), session);
            if running.is_some() {
                let follow = ui.put(stack_up(21.0), button("Follow node").selected(session.follows_running));
                session.follows_running ^= follow.on_hover_text(Command::Follow.hint(ui.ctx())).clicked();
            }
            self.breadcrumb_ui(ui, area, session);
        }
        if self.offers_outline && self.graph.node_count >= OUTLINE_NODES {
            let outline = ui.put(stack_up(21.0), button("Outline"));
            commands.ask_if_clicked(outline.on_hover_text(Command::Outline.hint(ui.ctx())), Command::Outline);
        }
    }

    fn minimap_ui(
        &mut self,
        ui: &Ui,
        area: Rect,
        (map, bounds): (Rect, Rect),
        running: &[usize],
        session: &mut Session,
    ) {
        let response = ui.interact(map, ui.unique_id().with("minimap"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Minimap"));
        let (to_map, painter) = (RectTransform::from_to(bounds, map.shrink(5.0)), ui.painter_at(map));
        painter.rect(map, 4, theme::panel(), Stroke::new(1.0, theme::line()), StrokeKind::Inside);
        let (cards, mut blocks) = (&self.graph.cards, Mesh::default());
        let plain =
            cards.iter().map(|card| (card, mix(theme::panel(), theme::kind_colour(card.kind), 0.5), 0.0));
        let changed = cards.iter().chain(&self.graph.removed);
        let changed = changed.filter_map(|card| Some((card, card.notes.first()?.kind.colour(), 2.0)));
        let lit = running.iter().map(|&index| (&cards[index], theme::running(), 2.0));
        let with_problems =
            cards.iter().filter_map(|card| Some((card, theme::severity_colour(card.severity()?), 2.0)));
        let selected = self.selected(session).map(|index| (&cards[index], theme::accent(), 3.0));
        for (card, colour, least) in plain.chain(changed).chain(lit).chain(with_problems).chain(selected) {
            let block = to_map.transform_rect(card.rect);
            blocks.add_colored_rect(
                Rect::from_center_size(block.center(), block.size().max(Vec2::splat(f32::max(least, 0.7)))),
                colour,
            );
        }
        painter.add(blocks);
        let in_view = to_map.transform_rect(self.view.camera.to_screen(area).inverse() * area);
        let in_view = Rect::from_center_size(in_view.center(), in_view.size().max(Vec2::splat(4.0)))
            .intersect(map.shrink(1.0));
        if in_view.is_positive() {
            painter.rect(
                in_view,
                2,
                theme::text().gamma_multiply(0.07),
                Stroke::new(1.0, theme::muted()),
                StrokeKind::Inside,
            );
        }
        if let Some(pointer) = response.interact_pointer_pos() {
            self.view.camera.centre_on(to_map.inverse().transform_pos_clamped(pointer), self.size);
            session.follows_running = false;
            ui.ctx().request_repaint();
        }
    }

    fn breadcrumb_ui(&mut self, ui: &mut Ui, area: Rect, session: &mut Session) {
        let cards = &self.graph.cards;
        let mut ancestors: Vec<usize> =
            std::iter::successors(self.selected(session), |&index| cards[index].parent).collect();
        if ancestors.len() < 2 {
            return;
        }
        ancestors.reverse();
        let fitting = ((area.width() / 125.0) as usize).clamp(2, MAX_CRUMBS + 1) - 1;
        let (is_cut, mut clicked) =
            (ancestors.drain(1..ancestors.len().saturating_sub(fitting).max(1)).count() > 0, None);
        let mut ui = ui.new_child(
            UiBuilder::new()
                .id_salt("breadcrumb")
                .max_rect(area.shrink(MARGIN))
                .layout(Layout::left_to_right(Align::Min)),
        );
        Frame::NONE
            .fill(theme::panel())
            .stroke(Stroke::new(1.0, theme::line()))
            .corner_radius(4)
            .inner_margin(2)
            .show(&mut ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    for (nth, &index) in ancestors.iter().enumerate() {
                        if nth > 0 {
                            if nth == 1 && is_cut { Icon::SKIPPED } else { Icon::NEXT }
                                .show(ui, theme::faint());
                        }
                        let title = &cards[index].label.title;
                        let short: String =
                            title.chars().take(18).chain(title.chars().nth(18).map(|_| '…')).collect();
                        let crumb =
                            ui.add(Button::new(RichText::new(short).size(12.0)).frame_when_inactive(false));
                        clicked = clicked.or(crumb
                            .accessible_name(format!("Go up to {title}"))
                            .clicked()
                            .then_some(index));
                    }
                });
            });
        if let Some(index) = clicked {
            self.select_card(index, session);
            session.has_jumped = true;
        }
    }
}
