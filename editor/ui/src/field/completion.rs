//! The completion popup under the cursor of a text box.
//!
//! A `TextEdit` would handle the arrow keys, Tab and Enter itself. So completion runs in two halves:
//! [`Completer::before`] takes those keys from the input, and [`Completer::after`] acts on them and draws the list.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{
    Area, Color32, Context, Event, EventFilter, Frame, Id, Key, Modifiers, Order, Pos2, Rect, Sense, Ui, vec2,
};
use sortie_ide::assist::{CompletionKind, Completions};

use crate::icons::Icon;
use crate::theme;
use crate::widgets::{Row, doc_label};

const WIDTH: f32 = 320.0;
const ROWS: usize = 7;

/// The state of an open completion list.
#[derive(Clone, Default)]
struct CompletionList {
    found: Arc<Completions>,
    /// The cursor's byte offset when the list was made.
    cursor: usize,
    highlighted: usize,
    /// True if Enter accepts the highlighted item. Otherwise Enter goes to the text box.
    takes_enter: bool,
    rect: Option<Rect>,
}

fn list_of(ctx: &Context, id: Id) -> Option<CompletionList> {
    ctx.data(|data| data.get_temp(id))
}

/// Returns true if the list of the text box `id` covers `pos`. A press there must not take focus from the box.
pub(super) fn covers(ctx: &Context, id: Id, pos: Pos2) -> bool {
    list_of(ctx, id).and_then(|list| list.rect).is_some_and(|rect| rect.contains(pos))
}

/// One frame of completion. Call [`before`](Self::before), show the text box, and then call [`after`](Self::after).
pub(crate) struct Completer {
    id: Id,
    list: Option<CompletionList>,
    is_asked: bool,
    is_accepted: bool,
    /// How many rows to move the highlight down. A negative number moves it up.
    steps: isize,
}

impl Completer {
    /// Consumes the key presses that are meant for the list.
    pub(crate) fn before(ui: &Ui, id: Id) -> Self {
        let has_keyboard = ui.memory(|memory| memory.has_focus(id));
        let take =
            |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as isize;
        let list = list_of(ui.ctx(), id).filter(|_| has_keyboard && take(Modifiers::NONE, Key::Escape) == 0);
        let is_asked = has_keyboard && take(Modifiers::CTRL, Key::Space) > 0;
        let (mut is_accepted, mut steps) = (false, 0);
        if let Some(list) = &list {
            steps = take(Modifiers::NONE, Key::ArrowDown) - take(Modifiers::NONE, Key::ArrowUp);
            is_accepted = take(Modifiers::NONE, Key::Tab) > 0
                || (list.takes_enter && take(Modifiers::NONE, Key::Enter) > 0);
        }
        Self { id, list, is_asked, is_accepted, steps }
    }

    /// Shows the list, and writes any accepted item into `text`.
    ///
    /// `complete` receives the text and the cursor's byte offset. Returns the cursor's character index, or `None`
    /// if the box does not have focus.
    pub(crate) fn after(
        self,
        ui: &Ui,
        output: &TextEditOutput,
        text: &mut String,
        complete: impl FnOnce(&str, usize) -> Completions,
    ) -> Option<usize> {
        let (Self { id, mut list, is_asked, mut is_accepted, steps }, response) =
            (self, &output.response.response);
        if list.is_some()
            && ui.input(|input| input.pointer.interact_pos()).is_some_and(|pos| covers(ui.ctx(), id, pos))
            && !response.has_focus()
        {
            response.request_focus();
        }
        ui.data_mut(|data| data.remove::<CompletionList>(id));
        let mut state = output.state.clone();
        let place = state.cursor.char_range().filter(|_| response.has_focus())?.primary;
        let cursor = text.char_indices().nth(place.index.0).map_or(text.len(), |(at, _)| at);
        let is_typed = ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))));
        let is_in_word = text[..cursor].ends_with(|c: char| c.is_alphanumeric() || "_\"'./".contains(c));
        if is_asked || (response.changed() && is_in_word && (is_typed || list.is_some())) {
            let found = complete(text, cursor);
            let word = text.get(found.span.start..cursor).unwrap_or_default().trim_start_matches('\'');
            let is_whole = found.items.first().is_some_and(|first| first.label == word);
            let is_wanted = found.items.len()
                > usize::from(is_whole && !is_asked && found.items[0].text.len() <= word.len() + 2);
            let takes_enter = is_asked || !(word.is_empty() || is_whole);
            list = is_wanted.then(|| CompletionList {
                found: Arc::new(found),
                cursor,
                takes_enter,
                ..CompletionList::default()
            });
        } else {
            list = list.filter(|list| list.cursor == cursor && !response.changed());
        }
        let Some(mut list) = list else { return Some(place.index.0) };
        list.highlighted =
            (list.highlighted as isize + steps).rem_euclid(list.found.items.len() as isize) as usize;
        list.takes_enter |= steps != 0;
        let line = output.galley.pos_from_cursor(place).translate(output.galley_pos.to_vec2());
        is_accepted |= list.show(ui, id, line);
        let (item, span) = (&list.found.items[list.highlighted], list.found.span);
        if !is_accepted || text.get(span.range()).is_none() {
            let keys =
                EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(id, keys));
            ui.data_mut(|data| data.insert_temp(id, list));
            return Some(place.index.0);
        }
        text.replace_range(span.range(), &item.text);
        let index = text[..span.start + item.cursor].chars().count();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(index))));
        state.store(ui.ctx(), id);
        ui.ctx().request_repaint();
        Some(index)
    }
}

impl CompletionList {
    /// Shows the list under `line`, or above it if there is too little room below. Returns true if a row is
    /// clicked, and highlights that row.
    fn show(&mut self, ui: &Ui, id: Id, line: Rect) -> bool {
        let (found, screen) = (Arc::clone(&self.found), ui.ctx().content_rect());
        let (pivot, at) = match screen.bottom() - line.bottom() < (ROWS + 4) as f32 * Row::HEIGHT {
            true => (egui::Align2::LEFT_BOTTOM, line.left_top() - vec2(30.0, 4.0)),
            false => (egui::Align2::LEFT_TOP, line.left_bottom() + vec2(-30.0, 4.0)),
        };
        let first = self.highlighted.saturating_sub(ROWS - 2).min(found.items.len().saturating_sub(ROWS));
        let mut clicked = None;
        let area = Area::new(id.with("completions"))
            .order(Order::Foreground)
            .pivot(pivot)
            .fixed_pos(at)
            .sense(Sense::hover());
        let shown = area.fade_in(false).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, item) in found.items.iter().enumerate().skip(first).take(ROWS) {
                    let (icon, colour) = icon_of(item.kind, &item.label);
                    let row = Row {
                        icon,
                        colour,
                        title: &item.label,
                        detail: &item.detail,
                        is_selected: index == self.highlighted,
                    };
                    if row.show(ui, &format!("Complete {}", item.label), Sense::CLICK).clicked() {
                        clicked = Some(index);
                    }
                }
                let doc = &found.items[self.highlighted].doc;
                if !doc.is_empty() {
                    ui.separator();
                    Frame::NONE
                        .inner_margin(4)
                        .show(ui, |ui| doc_label(ui, doc.split("\n\n").next().unwrap_or(doc)));
                }
            });
        });
        (self.rect, self.highlighted) = (Some(shown.response.rect), clicked.unwrap_or(self.highlighted));
        clicked.is_some()
    }
}

fn icon_of(kind: CompletionKind, label: &str) -> (Icon, Color32) {
    match kind {
        CompletionKind::Node(kind) => (Icon::of_node(Some(kind), label), theme::kind_colour(Some(kind))),
        CompletionKind::File => (Icon::PAGE, theme::muted()),
        CompletionKind::Setting => (Icon::NEXT, theme::muted()),
        CompletionKind::Declared(_) => (Icon::DOT, theme::accent()),
        CompletionKind::Fact | CompletionKind::Event => {
            (Icon::DOT, theme::kind_colour(Some(sortie::NodeKind::Condition)))
        }
        CompletionKind::Function => (Icon::DOT, theme::muted()),
        CompletionKind::Value => (Icon::DOT, theme::value()),
    }
}
