//! A value to type. Typing applies on Enter or on leaving the field, and Escape cancels it.
//!
//! Half a word never reaches a file or a battle, and what cannot be read is refused with the reason.

mod completion;
mod number;

use egui::text::CCursorRange;
use egui::{
    Context, DragValue, Id, Key, KeyboardShortcut, Modifiers, Response, TextEdit, Tooltip, Ui, UiBuilder,
};

pub(crate) use self::completion::Completer;
pub(crate) use self::number::read_number;
use crate::theme;

/// What a field holds while that is not its value.
#[derive(Clone, Default)]
struct Typing {
    text: String,
    /// Why Enter did not take this text.
    mistake: Option<String>,
}

/// The pass in which [`apply_typing`] was called.
#[derive(Clone, PartialEq)]
struct Due(u64);

/// See [`take_mistake`].
#[derive(Clone, Default)]
struct Mistake(String);

/// True if the field that has the keyboard holds text that is yet to be applied.
pub(crate) fn has_typing(ctx: &Context) -> bool {
    let focused = ctx.memory(egui::Memory::focused);
    focused.is_some_and(|id| ctx.data(|data| data.get_temp::<Typing>(id)).is_some())
}

/// Has the field with the keyboard apply its text later in this frame, and keep the keyboard.
pub(crate) fn apply_typing(ctx: &Context) {
    let due = Due(ctx.cumulative_pass_nr());
    ctx.data_mut(|data| data.insert_temp(Id::NULL, due));
}

/// Why the text of a field was not applied in this frame.
pub(crate) fn take_mistake(ctx: &Context) -> Option<String> {
    ctx.data_mut(|data| data.remove_temp(Id::NULL)).map(|Mistake(words)| words)
}

/// Each way to show it returns its response, and what `read` makes of a new text once that applies.
pub(crate) struct Field {
    id: Id,
    /// Its value, as it would be typed.
    current: String,
}

impl Field {
    pub(crate) fn new(ui: &Ui, salt: &str, current: &str) -> Self {
        Self { id: ui.make_persistent_id(salt), current: current.to_owned() }
    }

    pub(crate) fn line<T>(
        self,
        ui: &mut Ui,
        style: impl FnOnce(TextEdit) -> TextEdit,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        self.show(ui, |text| style(TextEdit::singleline(text).desired_width(f32::INFINITY)), read)
    }

    /// Free text, in which Shift+Enter starts a new line.
    pub(crate) fn lines(
        self,
        ui: &mut Ui,
        style: impl FnOnce(TextEdit) -> TextEdit,
    ) -> (Response, Option<String>) {
        let new_line = KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter);
        self.show(
            ui,
            |text| {
                style(
                    TextEdit::multiline(text)
                        .desired_rows(1)
                        .desired_width(f32::INFINITY)
                        .return_key(new_line),
                )
            },
            |typed| Ok(typed.to_owned()),
        )
    }

    /// Shows `drag`, which changes its number at once, until that is clicked to be typed in.
    ///
    /// A `DragValue`'s own typing would clamp, round or drop a number without a word.
    pub(crate) fn number<T>(
        self,
        ui: &mut Ui,
        drag: DragValue,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        let scope = ui.scope_builder(UiBuilder::new().scope_id(self.id), |ui| {
            // The id that `drag` takes, so that the keyboard passes from it to the text.
            let id = ui.next_auto_id();
            let (is_enabled, layer) = (ui.is_enabled(), ui.layer_id());
            let (has_keyboard, had_keyboard) = ui.memory_mut(|memory| {
                if is_enabled {
                    memory.interested_in_focus(id, layer);
                }
                (memory.has_focus(id), memory.had_focus_last_frame(id))
            });
            let is_typed_in = ui.data(|data| data.get_temp::<Typing>(id)).is_some();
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

    fn show<T>(
        self,
        ui: &mut Ui,
        edit: impl FnOnce(&mut String) -> TextEdit,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        self.custom(ui, |ui, text, id| ui.add(edit(text).id(id)), read)
    }

    /// `add` shows the text in a box that has the id which it is given.
    pub(crate) fn custom<T>(
        self,
        ui: &mut Ui,
        add: impl FnOnce(&mut Ui, &mut String, Id) -> Response,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        let (Self { id, current }, ctx) = (self, ui.ctx().clone());
        let has_keyboard = || ctx.memory(|memory| memory.has_focus(id));
        let typing: Option<Typing> = ctx.data_mut(|data| data.remove_temp(id));
        let Typing { mut text, mut mistake } =
            typing.unwrap_or(Typing { text: current.clone(), mistake: None });
        let had_keyboard = has_keyboard();
        let mut response = add(ui, &mut text, id);
        mistake = mistake.filter(|_| !response.changed());
        response.flags.remove(egui::response::Flags::CHANGED);

        // The press, and not the click that it becomes: a drag may take this field off the screen before that.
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
        let is_asked = ctx.data(|data| data.get_temp(Id::NULL)) == Some(Due(ctx.cumulative_pass_nr()));
        let is_due = if has_keyboard() { is_asked } else { had_keyboard || response.lost_focus() };
        let mut value = None;
        if is_due && !is_cancelled && text != current {
            match read(&text) {
                Ok(read) => value = Some(read),
                Err(reason) => {
                    let words = format!("\"{text}\" was not applied. {reason}");
                    ctx.data_mut(|data| data.insert_temp(Id::NULL, Mistake(words)));
                    mistake = Some(reason);
                    // The next keys are meant to mend it.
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
            ctx.data_mut(|data| data.insert_temp(id, Typing { text, mistake }));
        }
        (response, value)
    }
}

/// Selects the whole text of a `TextEdit`, so that typing replaces it.
pub(crate) fn select_all(ctx: &Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(ctx, id);
}
