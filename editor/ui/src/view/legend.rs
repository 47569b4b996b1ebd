//! The words over the view: tags, the teams' numbers and a caption. None overlaps another.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use sortie_arena::Team;

use super::intent::Tag;
use super::moment::Moment;
use crate::theme;

const MOST_TEAMS: usize = 6;
const MARGIN: f32 = 8.0;

pub(super) struct Legend<'u> {
    ui: &'u Ui,
    painter: Painter,
    rect: Rect,
    taken: Vec<Rect>,
}

impl<'u> Legend<'u> {
    pub(super) fn new(ui: &'u Ui, rect: Rect) -> Self {
        Self { ui, painter: ui.painter_at(rect), rect, taken: Vec::new() }
    }

    /// Writes `text` at the first of `spots` that is free and in view, if any is.
    fn write(&mut self, text: &str, colour: Color32, spots: &[(Align2, Pos2)]) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(11.5), colour);
        let mut rects =
            spots.iter().map(|(align, at)| align.anchor_size(*at, galley.size()).expand2(vec2(4.0, 1.0)));
        let is_free = |rect: &Rect| {
            self.rect.contains_rect(*rect) && !self.taken.iter().any(|other| other.intersects(*rect))
        };
        let Some(rect) = rects.find(is_free) else { return };
        self.painter.rect_filled(rect, 3.0, theme::DARK.backdrop.gamma_multiply(0.78));
        self.painter.galley(rect.min + vec2(4.0, 1.0), galley, colour);
        let response =
            self.ui.interact(rect, self.ui.scope_id().with(("legend", self.taken.len())), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
        self.taken.push(rect);
    }

    pub(super) fn teams(&mut self, moment: &Moment) {
        for (index, (name, team)) in moment.scene.teams.iter().enumerate().take(MOST_TEAMS) {
            let counts = [(team.alive, "flying"), (team.destroyed, "lost"), (team.recovered, "landed")];
            let counts = counts.iter().filter(|&&(count, what)| count > 0 || what == "flying");
            let counts: Vec<String> = counts.map(|(count, what)| format!("{count} {what}")).collect();
            let at = self.rect.min + vec2(MARGIN + 2.0, MARGIN + 17.0 * index as f32);
            let colour = theme::mix(moment.colour(Some(Team(index as u16))), theme::DARK.text, 0.25);
            self.write(&format!("{name}: {}", counts.join(", ")), colour, &[(Align2::LEFT_TOP, at)]);
        }
    }

    pub(super) fn caption(&mut self, text: &str) {
        let inner = self.rect.shrink2(vec2(MARGIN + 2.0, MARGIN));
        self.write(
            text,
            theme::DARK.running,
            &[(Align2::RIGHT_TOP, inner.right_top()), (Align2::RIGHT_BOTTOM, inner.max)],
        );
    }

    pub(super) fn footnote(&mut self, text: &str, colour: Color32) {
        self.write(
            text,
            colour,
            &[(Align2::LEFT_BOTTOM, self.rect.left_bottom() + vec2(MARGIN + 2.0, -MARGIN))],
        );
    }

    pub(super) fn tag(&mut self, Tag { at, radius, text, colour }: &Tag) {
        let gap = radius + 7.0;
        let spots = [
            (Align2::CENTER_TOP, *at + vec2(0.0, gap - 3.0)),
            (Align2::CENTER_BOTTOM, *at - vec2(0.0, gap - 3.0)),
            (Align2::LEFT_CENTER, *at + vec2(gap, 0.0)),
            (Align2::RIGHT_CENTER, *at - vec2(gap, 0.0)),
        ];
        self.write(text, *colour, &spots);
    }
}
