//! Text fields whose typing is applied on Enter or on leaving the field. Escape cancels the typing.
//!
//! A plain `TextEdit` changes its value on every key, so half a word would reach the file and the running game. A
//! [`Field`] keeps the pending text in egui's memory instead, and parses it only when it is applied. Text that does
//! not parse is refused with the reason.

mod completion;
mod number;

use egui::text::CCursorRange;
use egui::{
    Context, DragValue, Id, Key, KeyboardShortcut, Modifiers, Response, TextBuffer, TextEdit, Tooltip, Ui,
    UiBuilder,
};

pub(crate) use self::completion::Completer;
pub(crate) use self::number::read_number;
use crate::{bidi, theme};

/// The text in a field while it differs from the field's value.
#[derive(Clone, Default)]
struct PendingText {
    text: String,
    /// The reason that this text was refused.
    mistake: Option<String>,
}

/// The number of the egui pass in which [`apply_typing`] was called.
#[derive(Clone, PartialEq)]
struct ApplyRequest(u64);

/// The message that [`take_mistake`] returns.
#[derive(Clone, Default)]
struct RefusalMessage(String);

/// Returns true if the focused field holds text that has not been applied.
pub(crate) fn has_typing(ctx: &Context) -> bool {
    let focused = ctx.memory(egui::Memory::focused);
    focused.is_some_and(|id| ctx.data(|data| data.get_temp::<PendingText>(id)).is_some())
}

/// Makes the focused field apply its text later in this frame, without losing focus.
pub(crate) fn apply_typing(ctx: &Context) {
    let due = ApplyRequest(ctx.cumulative_pass_nr());
    ctx.data_mut(|data| data.insert_temp(Id::NULL, due));
}

/// Takes the message that says why a field's text was refused in this frame.
pub(crate) fn take_mistake(ctx: &Context) -> Option<String> {
    ctx.data_mut(|data| data.remove_temp(Id::NULL)).map(|RefusalMessage(words)| words)
}

/// A text field for one value.
///
/// Each method that shows the field returns its response and, on the frame that a new text is applied, the value
/// that `read` parses from that text.
pub(crate) struct Field {
    id: Id,
    /// The current value, as it would be typed.
    current: String,
}

impl Field {
    pub(crate) fn new(ui: &Ui, salt: &str, current: &str) -> Self {
        Self { id: ui.make_persistent_id(salt), current: current.to_owned() }
    }

    /// Shows a single line of text.
    pub(crate) fn line<T>(
        self,
        ui: &mut Ui,
        style: impl FnOnce(TextEdit) -> TextEdit,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        let add = |ui: &mut Ui, text: &mut String, id| {
            let (has_rtl, mut layouter) = (bidi::has_rtl(text), |ui: &Ui, text: &dyn TextBuffer, _| {
                bidi::lay_out_field(ui, text, f32::INFINITY)
            });
            let edit = style(TextEdit::singleline(text).desired_width(f32::INFINITY)).id(id);
            ui.add(if has_rtl { edit.layouter(&mut layouter) } else { edit })
        };
        self.custom(ui, add, read)
    }

    /// Shows free text, in which Shift+Enter starts a new line.
    pub(crate) fn lines(
        self,
        ui: &mut Ui,
        style: impl FnOnce(TextEdit) -> TextEdit,
    ) -> (Response, Option<String>) {
        let new_line = KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter);
        let add = |ui: &mut Ui, text: &mut String, id| {
            let (has_rtl, mut layouter) = (bidi::has_rtl(text), bidi::lay_out_field);
            let edit =
                TextEdit::multiline(text).desired_rows(1).desired_width(f32::INFINITY).return_key(new_line);
            let edit = style(edit).id(id);
            ui.add(if has_rtl { edit.layouter(&mut layouter) } else { edit })
        };
        self.custom(ui, add, |typed| Ok(typed.to_owned()))
    }

    /// Shows `drag`, which changes its number immediately. A click turns it into a text field.
    ///
    /// A `DragValue`'s own text mode would silently clamp, round or drop a number.
    pub(crate) fn number<T>(
        self,
        ui: &mut Ui,
        drag: DragValue,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        let scope = ui.scope_builder(UiBuilder::new().scope_id(self.id), |ui| {
            // The text box uses the id that `drag` would get, so that focus passes from one to the other.
            let id = ui.next_auto_id();
            let (is_enabled, layer) = (ui.is_enabled(), ui.layer_id());
            let (has_keyboard, had_keyboard) = ui.memory_mut(|memory| {
                if is_enabled {
                    memory.interested_in_focus(id, layer);
                }
                (memory.has_focus(id), memory.had_focus_last_frame(id))
            });
            let is_typed_in = ui.data(|data| data.get_temp::<PendingText>(id)).is_some();
            let is_stepped =
                ui.input(|input| input.key_pressed(Key::ArrowUp) || input.key_pressed(Key::ArrowDown));
            if !is_typed_in && (!has_keyboard || is_stepped) {
                return (ui.add(drag), None);
            }
            if has_keyboard && !had_keyboard {
                select_all(ui.ctx(), id, &self.current);
            }
            let (size, align) = (ui.spacing().interact_size, ui.layout().align2());
            Self { id, ..self }.line(ui, |edit| edit.desired_width(size.x).min_size(size).align(align), read)
        });
        scope.inner
    }

    /// Shows a text box that `add` draws. `add` must give the box the id that it receives.
    pub(crate) fn custom<T>(
        self,
        ui: &mut Ui,
        add: impl FnOnce(&mut Ui, &mut String, Id) -> Response,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        let (Self { id, current }, ctx) = (self, ui.ctx().clone());
        let has_keyboard = || ctx.memory(|memory| memory.has_focus(id));
        let typing: Option<PendingText> = ctx.data_mut(|data| data.remove_temp(id));
        let PendingText { mut text, mut mistake } =
            typing.unwrap_or(PendingText { text: current.clone(), mistake: None });
        let had_keyboard = has_keyboard();
        let mut response = add(ui, &mut text, id);
        mistake = mistake.filter(|_| !response.changed());
        response.flags.remove(egui::response::Flags::CHANGED);

        // React to the press and not to the click, because a drag may remove this field before the button is
        // released.
        let (pressed, is_entered, is_cancelled) = ctx.input(|input| {
            let is_plain = |event: &egui::Event| {
                matches!(event, egui::Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if !modifiers.shift)
            };
            let pressed = input.pointer.press_origin().filter(|_| input.pointer.any_pressed());
            (pressed, input.events.iter().any(is_plain), input.key_pressed(Key::Escape))
        });
        let is_pressed_elsewhere =
            pressed.is_some_and(|at| !response.rect.contains(at) && !completion::covers(&ctx, id, at));
        let is_entered = is_entered && had_keyboard;
        if is_pressed_elsewhere || is_entered || is_cancelled {
            response.surrender_focus();
        }
        let is_asked =
            ctx.data(|data| data.get_temp(Id::NULL)) == Some(ApplyRequest(ctx.cumulative_pass_nr()));
        let is_due = if has_keyboard() { is_asked } else { had_keyboard || response.lost_focus() };
        let mut value = None;
        if is_due && !is_cancelled && text != current {
            match read(&text) {
                Ok(read) => value = Some(read),
                Err(reason) => {
                    let words = format!("\"{text}\" was not applied. {reason}");
                    ctx.data_mut(|data| data.insert_temp(Id::NULL, RefusalMessage(words)));
                    mistake = Some(reason);
                    // Keep focus, so that the user can correct the text.
                    if is_entered {
                        response.request_focus();
                    }
                }
            }
        }
        if has_keyboard() && text != current {
            if let Some(reason) = &mistake {
                Tooltip::for_widget(&response).show(|ui| ui.colored_label(theme::warning(), reason));
            }
            ctx.data_mut(|data| data.insert_temp(id, PendingText { text, mistake }));
        }
        (response, value)
    }
}

/// Gives a field the keyboard with its whole `text` selected, so that typing replaces it.
pub(crate) fn focus(field: &Response, text: &str) {
    select_all(&field.ctx, field.id, text);
    field.request_focus();
    field.scroll_to_me(None);
}

/// Selects the whole text of a `TextEdit`, so that typing replaces it.
pub(crate) fn select_all(ctx: &Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(ctx, id);
}
