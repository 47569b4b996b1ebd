//! Paints cards and the edges between them.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, TextFormat, pos2, vec2};
use sortie::NodeKind;
use sortie_sim::timeline::NodeStatus;

use super::graph::{Card, Fold};
use super::layout::{
    COLUMN_GAP, DETAIL_ROW, DETAIL_SIZE, EDGE, HEADING_ROW, LEFT, NOTE_PADDING, TITLE_ROW, TITLE_SIZE,
    notes_height, right_margin,
};
use crate::icons::Icon;
use crate::live::Marks;
use crate::review::ChangeKind;
use crate::theme::{self, mix};

/// Below this zoom, cards are plain blocks of colour.
pub(super) const MIN_TEXT_ZOOM: f32 = 0.35;

/// The state that decides how a card is painted in this frame.
#[derive(Clone, Copy, Default)]
pub(super) struct CardState {
    pub(super) marks: Marks,
    pub(super) is_selected: bool,
    pub(super) is_hovered: bool,
    /// True if the node is disabled, untested or being dragged, or if its file does not parse.
    pub(super) is_faded: bool,
    /// The node's share of visits or time, when the canvas shows that metric.
    pub(super) heat: Option<f32>,
}

fn status_icon(status: NodeStatus) -> Icon {
    match status {
        NodeStatus::Running => Icon::PLAY,
        NodeStatus::Succeeded => Icon::TICK,
        NodeStatus::Failed => Icon::CROSS,
        NodeStatus::Halted => Icon::STOP,
    }
}

/// Paints in screen coordinates, scaling sizes by `zoom`.
pub(super) struct CardPainter {
    pub(super) painter: Painter,
    pub(super) zoom: f32,
}

impl CardPainter {
    pub(super) fn grid(&self, origin: Pos2) {
        let view = self.painter.clip_rect();
        let pitch = 32.0 * self.zoom * (0.9 / self.zoom).log2().round().exp2();
        let first = view.min
            + vec2((origin.x - view.min.x).rem_euclid(pitch), (origin.y - view.min.y).rem_euclid(pitch));
        let mut dots = egui::Mesh::default();
        for row in 0..=(view.height() / pitch) as usize {
            for column in 0..=(view.width() / pitch) as usize {
                let at = (first + vec2(column as f32, row as f32) * pitch).round();
                dots.add_colored_rect(Rect::from_min_size(at, vec2(1.0, 1.0)), theme::line());
            }
        }
        self.painter.add(dots);
    }

    /// Returns the point at `x` on a card's title row, where edges attach.
    pub(super) fn port(&self, x: f32, card: Rect) -> Pos2 {
        pos2(x, card.top() + TITLE_ROW / 2.0 * self.zoom)
    }

    pub(super) fn edge(&self, parent: Rect, child: Rect, stroke: Stroke) {
        self.painter.line(self.edge_points(parent, child), self.scaled(stroke));
    }

    /// Paints the edge to a child whose result is ignored.
    pub(super) fn dashed_edge(&self, parent: Rect, child: Rect, stroke: Stroke) {
        if self.zoom < MIN_TEXT_ZOOM {
            return self.edge(parent, child, stroke);
        }
        self.painter.extend(Shape::dashed_line(
            &self.edge_points(parent, child),
            self.scaled(stroke),
            4.0 * self.zoom,
            3.0 * self.zoom,
        ));
    }

    fn scaled(&self, stroke: Stroke) -> Stroke {
        Stroke::new((stroke.width * self.zoom).max(1.0), stroke.color)
    }

    fn edge_points(&self, parent: Rect, child: Rect) -> Vec<Pos2> {
        let (from, to) = (self.port(parent.right(), parent), self.port(child.left(), child));
        let trunk = from.x + COLUMN_GAP * 0.48 * self.zoom;
        let radius = (7.0 * self.zoom).min((to.y - from.y).abs() / 2.0);
        let turn = radius * (to.y - from.y).signum();
        // Each corner is three points of a quarter circle.
        let points = [
            from,
            pos2(trunk - radius, from.y),
            pos2(trunk - 0.3 * radius, from.y + 0.3 * turn),
            pos2(trunk, from.y + turn),
            pos2(trunk, to.y - turn),
            pos2(trunk + 0.3 * radius, to.y - 0.3 * turn),
            pos2(trunk + radius, to.y),
            to,
        ];
        let mut points = if radius < 0.5 {
            vec![from, pos2(trunk, from.y), pos2(trunk, to.y), to]
        } else {
            points.to_vec()
        };
        points.dedup_by(|a, b| a.distance(*b) < 0.1);
        points
    }

    /// Paints a card's shape. Each kind of node has its own outline, so that colour is not the only cue.
    /// That of a sketch is dashed.
    fn body(&self, &Card { kind, is_sketch, .. }: &Card, rect: Rect, fill: Color32, stroke: Stroke) {
        let radius = match kind {
            Some(NodeKind::Condition) => TITLE_ROW / 2.0,
            Some(NodeKind::Composite | NodeKind::Task) => 6.0,
            Some(NodeKind::Subtree) => 3.0,
            Some(NodeKind::Decorator) => {
                let cut = 8.0 * self.zoom;
                let (left, right) = (rect.left_top(), rect.right_top());
                let corners = [
                    left + vec2(0.0, cut),
                    left + vec2(cut, 0.0),
                    right - vec2(cut, 0.0),
                    right + vec2(0.0, cut),
                ];
                let outline = corners.into_iter().chain([rect.right_bottom(), rect.left_bottom()]).collect();
                self.painter.add(Shape::convex_polygon(outline, fill, stroke));
                return;
            }
            _ => 0.0,
        };
        if !is_sketch {
            self.painter.rect(rect, radius * self.zoom, fill, stroke, StrokeKind::Inside);
            return;
        }
        self.painter.rect_filled(rect, radius * self.zoom, fill);
        let mut outline = Vec::new();
        let shape = egui::epaint::RoundedRect::new(rect.shrink(0.7), radius * self.zoom);
        egui::epaint::tessellator::path::rounded_rectangle(&mut outline, shape);
        outline.extend(outline.first().copied());
        let stroke = Stroke::new(stroke.width.max(1.4), stroke.color);
        self.painter.extend(Shape::dashed_line(&outline, stroke, 5.0 * self.zoom, 4.0 * self.zoom));
    }

    /// Paints a card. `task` is the title of the running leaf inside a folded card.
    pub(super) fn card(&self, card: &Card, rect: Rect, look: CardState, task: Option<&str>) {
        let (zoom, marks) = (self.zoom, look.marks);
        let change = card.notes.first().map(|note| note.kind);
        // A removed node is faded less than a disabled one, as it is there to be read.
        let strength = if change == Some(ChangeKind::Removed) { 0.68 } else { 0.42 };
        let fade = |colour| if look.is_faded { mix(theme::backdrop(), colour, strength) } else { colour };
        let tint = theme::kind_colour(card.kind);
        let is_running = marks.status == Some(NodeStatus::Running);
        let weight = if card.kind == Some(NodeKind::Composite) { 0.2 } else { 0.11 }
            + if look.is_hovered { 0.07 } else { 0.0 };
        let fill = match look.heat {
            Some(heat) => mix(theme::backdrop(), theme::accent(), 0.04 + 0.3 * heat.sqrt()),
            None if marks.is_never_reached => mix(theme::backdrop(), tint, weight / 4.0),
            None => mix(theme::panel(), tint, weight),
        };
        let alarm =
            card.severity().map(theme::severity_colour).or(marks.is_hit.then_some(theme::breakpoint()));
        let border = match (alarm, marks.status) {
            (Some(alarm), _) => Stroke::new(1.6, alarm),
            (_, Some(NodeStatus::Running)) => Stroke::new(1.6, theme::running()),
            (_, Some(NodeStatus::Halted)) => Stroke::new(1.6, theme::halted()),
            _ if let Some(change) = change => Stroke::new(1.0, change.colour()),
            _ if card.is_sketch => Stroke::new(1.0, mix(theme::panel(), tint, 0.8)),
            _ => Stroke::new(1.0, mix(theme::panel(), tint, if marks.is_never_reached { 0.25 } else { 0.5 })),
        };
        if zoom < MIN_TEXT_ZOOM {
            let colour = if look.is_selected { theme::accent() } else { border.color };
            self.painter.rect_filled(
                rect.expand2(vec2(0.0, (1.0 - rect.height()).max(0.0) / 2.0)),
                0,
                fade(colour),
            );
            return;
        }
        if is_running {
            let glow = egui::Shadow {
                offset: [0, 0],
                blur: (16.0 * zoom) as u8,
                spread: 0,
                color: theme::running().gamma_multiply(0.3),
            };
            self.painter.add(glow.as_shape(rect, 8.0 * zoom));
        }
        if card.fold == Fold::Closed {
            self.body(
                card,
                rect.translate(vec2(3.0, 3.0) * zoom),
                fade(theme::panel()),
                Stroke::new(1.0, fade(mix(theme::panel(), tint, 0.35))),
            );
        }
        self.body(card, rect, fade(fill), Stroke::new(border.width, fade(border.color)));
        self.note_band(card, rect, fade(fill));
        card.icon.paint(&self.painter, self.port(rect.left() + 16.5 * zoom, rect), 6.0 * zoom, fade(tint));
        self.labels(
            card,
            rect,
            task,
            fade(if marks.is_never_reached { theme::muted() } else { theme::text() }),
            fade,
        );
    }

    /// Paints the tinted band behind a card's notes.
    fn note_band(&self, card: &Card, rect: Rect, fill: Color32) {
        let Some(note) = card.notes.first() else { return };
        let band =
            rect.with_min_y(rect.bottom() - (notes_height(card) + 1.5) * self.zoom).shrink(3.0 * self.zoom);
        let radius = if card.kind == Some(NodeKind::Condition) { 9.0 } else { 3.0 };
        self.painter.rect_filled(
            band,
            radius * self.zoom,
            mix(mix(fill, theme::backdrop(), 0.7), note.kind.colour(), 0.18),
        );
    }

    /// Paints the markers on a card's border: the selection, the status where the edge enters, a breakpoint
    /// on the left corner and a problem on the right corner.
    pub(super) fn markers(&self, card: &Card, rect: Rect, CardState { marks, is_selected, .. }: CardState) {
        let zoom = self.zoom;
        if is_selected {
            let radius = if card.kind == Some(NodeKind::Condition) { TITLE_ROW / 2.0 + 2.0 } else { 7.0 };
            self.painter.rect_stroke(
                rect.expand(1.0),
                radius * zoom,
                Stroke::new(2.0, theme::accent()),
                StrokeKind::Outside,
            );
        }
        let disc = |centre, radius: f32, fill| {
            self.painter.circle(centre, radius * zoom, fill, Stroke::new(1.5, theme::backdrop()))
        };
        let inlet = self.port(rect.left() - 1.5 * zoom, rect);
        match marks.status {
            // Most visits fail, so a failure gets a subdued marker.
            Some(status @ NodeStatus::Failed) => {
                disc(inlet, 6.5, mix(theme::backdrop(), theme::status_colour(status), 0.25));
                status_icon(status).paint(&self.painter, inlet, 3.7 * zoom, theme::status_colour(status));
            }
            Some(status) => {
                disc(inlet, 6.5, theme::status_colour(status));
                status_icon(status).paint(&self.painter, inlet, 3.7 * zoom, theme::backdrop());
            }
            None if marks.is_never_reached => {
                self.painter.circle(inlet, 4.0 * zoom, theme::backdrop(), Stroke::new(1.0, theme::faint()));
            }
            None => {}
        }
        if marks.has_breakpoint {
            disc(rect.left_top() + vec2(6.0, 0.0) * zoom, 5.0, theme::breakpoint());
        }
        if let Some(severity) = card.severity() {
            let corner = rect.right_top() + vec2(-6.0, 1.0) * zoom;
            disc(corner, 7.0, theme::severity_colour(severity));
            Icon::ALERT.paint(&self.painter, corner, 4.4 * zoom, theme::backdrop());
        }
    }

    fn labels(
        &self,
        card: &Card,
        rect: Rect,
        task: Option<&str>,
        title: Color32,
        fade: impl Fn(Color32) -> Color32,
    ) {
        let zoom = self.zoom;
        let write = |parts: &[(&str, Color32)], size: f32, top: f32, margin: f32, max_rows: usize| {
            let mut job = LayoutJob::default();
            parts.iter().for_each(|&(text, colour)| {
                job.append(text, 0.0, TextFormat::simple(self.font(size), colour))
            });
            let max_width = rect.width() - (LEFT + margin) * zoom + 1.0;
            job.wrap = TextWrapping {
                max_width,
                max_rows,
                break_anywhere: max_rows == 1,
                ..TextWrapping::default()
            };
            job.sections
                .iter_mut()
                .for_each(|section| section.format.line_height = Some((size + 2.5) * zoom));
            let galley = self.painter.layout_job(job);
            let written = Rect::from_min_size(rect.min + vec2(LEFT, top) * zoom, galley.size());
            self.painter.galley(written.min, galley, title);
            written
        };
        let (name, rest) = card.heading.split_at(card.label.title.len());
        let written = write(
            &[(name, title), (rest, mix(title, fade(theme::value()), 0.8))],
            TITLE_SIZE,
            6.0,
            right_margin(card),
            card.rows.heading,
        );
        if !card.is_enabled {
            self.painter.hline(
                written.x_range(),
                written.top() + HEADING_ROW / 2.0 * zoom,
                Stroke::new(1.0, title),
            );
        }
        let mut top = TITLE_ROW - 5.5 + (card.rows.heading - 1) as f32 * HEADING_ROW;
        if card.rows.detail > 0 {
            let colour = task.map_or(mix(theme::muted(), theme::text(), 0.25), |_| theme::running());
            write(&[(task.unwrap_or(&card.detail), fade(colour))], DETAIL_SIZE, top, EDGE, card.rows.detail);
            top += card.rows.detail as f32 * DETAIL_ROW;
        }
        if card.rows.comment > 0 {
            write(
                &[(card.comment.as_str(), fade(theme::comment()))],
                DETAIL_SIZE,
                top,
                EDGE,
                card.rows.comment,
            );
        }
        top = card.rect.height() - notes_height(card) + NOTE_PADDING - 1.0;
        for note in &card.notes {
            let (colour, centre) = (note.kind.colour(), vec2(16.5, top + DETAIL_ROW / 2.0));
            note.kind.icon().paint(&self.painter, rect.min + centre * zoom, 4.2 * zoom, colour);
            write(
                &[(note.words.as_str(), mix(colour, theme::strong(), 0.35))],
                DETAIL_SIZE,
                top,
                EDGE,
                note.rows,
            );
            top += note.rows as f32 * DETAIL_ROW;
        }
        if let Some(role) = card.role {
            let at = rect.left_top() + vec2(14.0, 0.0) * zoom;
            self.painter.text(at, Align2::LEFT_BOTTOM, role.word(), self.font(10.0), fade(theme::muted()));
        }
    }

    /// Paints a gauge's text at the end of a card's title row, and returns its bounds.
    pub(super) fn reading(&self, card: Rect, words: &str, colour: Color32) -> Rect {
        let at = self.port(card.right() - EDGE * self.zoom, card);
        self.painter.text(at, Align2::RIGHT_CENTER, words, self.font(DETAIL_SIZE), colour)
    }

    /// Paints a bar along the bottom of a card, filled to the fraction `share`.
    pub(super) fn bar(&self, card: Rect, share: f32, colour: Color32) {
        let start = card.left_bottom() + vec2(LEFT, -5.0) * self.zoom;
        let size = vec2(card.width() - (LEFT + EDGE) * self.zoom, 2.5 * self.zoom);
        self.painter.rect_filled(Rect::from_min_size(start, size), 1, theme::line());
        self.painter.rect_filled(Rect::from_min_size(start, size * vec2(share, 1.0)), 1, colour);
    }

    /// Returns the font for `size` at this zoom. Sizes are rounded to steps, or a smooth zoom would fill the
    /// font atlas.
    fn font(&self, size: f32) -> FontId {
        FontId::proportional(((size * self.zoom * 4.0).floor() / 4.0).max(1.0))
    }

    /// Paints a small badge across a card's top border, and returns its bounds.
    pub(super) fn badge(&self, card: Rect, text: String, fill: Color32, ink: Color32) -> Rect {
        let galley = self.painter.layout_no_wrap(text, self.font(11.0), ink);
        let size = vec2((galley.size().x + 10.0 * self.zoom).max(20.0 * self.zoom), 14.0 * self.zoom);
        let rect =
            Rect::from_min_size(card.right_top() - vec2(size.x + 15.0 * self.zoom, 8.0 * self.zoom), size);
        self.painter.rect(rect, size.y / 2.0, fill, Stroke::new(1.0, theme::backdrop()), StrokeKind::Outside);
        self.painter.galley(rect.center() - galley.size() / 2.0, galley, ink);
        rect
    }

    pub(super) fn handle_centre(&self, card: Rect) -> Pos2 {
        self.port(card.right() + 2.0 * self.zoom, card)
    }

    /// Paints the round handle that folds a card.
    pub(super) fn handle(&self, centre: Pos2, fold: Fold, is_hovered: bool) {
        let ink = if is_hovered { theme::text() } else { theme::muted() };
        self.painter.circle(
            centre,
            6.0 * self.zoom,
            theme::raised(),
            Stroke::new(1.0, if is_hovered { ink } else { theme::faint() }),
        );
        if fold == Fold::Open { Icon::MINUS } else { Icon::PLUS }.paint(
            &self.painter,
            centre,
            3.6 * self.zoom,
            ink,
        );
    }
}
