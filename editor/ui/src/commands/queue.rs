//! Collects a frame's commands from keys, menus and buttons.
//!
//! A field that a command opens gets the keyboard focus only on a later frame. Letters typed in between would be
//! read as shortcuts, so they are buffered and replayed once the field has focus.

use egui::{Button, Context, Event, Key, Modifiers, Response, Ui};

use super::Command::{self, *};
use crate::session::Session;

/// The part of the editor that has the keyboard focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Focus {
    Canvas,
    /// Unlike other fields, the source pane uses the document's undo history.
    SourcePane,
    Field,
}

/// The commands requested during this frame. They run after every panel has been drawn.
#[derive(Default)]
pub(crate) struct Commands {
    pub(crate) asked: Vec<Command>,
    pub(crate) pasted: Option<String>,
    /// True beside a recording, where Compare cannot work and is not offered.
    pub(crate) hides_compare: bool,
    /// True while no game runs the open tree, so that the top bar offers to try it by hand.
    pub(crate) offers_try_it: bool,
    /// The input typed after a command that opens a field, until that field has focus.
    buffered_input: Option<Vec<Event>>,
}

fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Key { .. } | Event::Paste(_))
}

impl Commands {
    pub(crate) fn ask(&mut self, command: Command) {
        self.asked.push(command);
        if command.opens_field() {
            self.expect_field();
        }
    }

    /// Starts to buffer typing, for a field that is about to get the focus.
    pub(crate) fn expect_field(&mut self) {
        self.buffered_input.get_or_insert_default();
    }

    /// Buffers typing while a field [is about to open](Command::opens_field), and replays it once the field has
    /// focus. The buffer is dropped if no field opens after all.
    pub(crate) fn hand_over_keys(&mut self, ctx: &Context, is_field_coming: bool) {
        let Some(mut held) = self.buffered_input.take() else { return };
        if ctx.text_edit_focused() {
            ctx.input_mut(|input| drop(input.events.splice(..0, held)));
        } else if is_field_coming {
            ctx.input_mut(|input| held.extend(input.events.extract_if(.., |event| is_typing(event))));
            self.buffered_input = Some(held);
            ctx.request_repaint();
        }
    }

    pub(crate) fn ask_if_clicked(&mut self, response: Response, command: Command) {
        if response.clicked() {
            self.ask(command);
        }
    }

    /// Removes the editor's shortcuts from this frame's input, and queues their commands.
    pub(crate) fn read_keys(&mut self, ctx: &Context, focus: Focus) {
        let is_available = |command: &Command| {
            focus == Focus::Canvas
                || command.works_while_typing()
                || (focus == Focus::SourcePane && matches!(command, History(_)))
        };
        let command_for = |key: Key, held: Modifiers| {
            let all = Command::MENUS
                .into_iter()
                .flat_map(|(_, menu)| menu)
                .copied()
                .flatten()
                .copied()
                .chain(Command::IN_NO_MENU);
            // On many keyboards, + needs Shift.
            let held = Modifiers { shift: held.shift && key != Key::Plus, ..held };
            all.filter(is_available).find(|command| {
                command
                    .entry()
                    .1
                    .iter()
                    .any(|keys| keys.logical_key == key && held.matches_exact(keys.modifiers))
            })
        };
        let mut own_letter = None;
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let command = match (event, &mut self.buffered_input) {
                    (event, Some(held)) if is_typing(event) => {
                        let is_own = matches!(event, Event::Text(_)) && own_letter.take() == Some(true);
                        held.extend((!is_own).then(|| event.clone()));
                        return false;
                    }
                    (Event::Key { key, pressed: true, modifiers, .. }, _) => {
                        // A plain letter arrives as a key event and then as text. A shortcut's own text is dropped.
                        own_letter = Some(modifiers.is_none() && key.name().len() == 1);
                        command_for(*key, *modifiers)
                    }
                    (Event::Cut, _) if focus == Focus::Canvas => Some(Cut),
                    (Event::Copy, _) if focus == Focus::Canvas => Some(Copy),
                    (Event::Paste(text), _) if focus == Focus::Canvas => {
                        self.pasted = Some(text.clone());
                        return false;
                    }
                    _ => None,
                };
                command.inspect(|&command| self.ask(command)).is_none()
            });
        });
    }

    pub(crate) fn menu(&mut self, ui: &mut Ui, session: &Session, menu: &[&[Command]]) {
        for (index, group) in menu.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &command in *group {
                if command == Command::Compare && self.hides_compare {
                    continue;
                }
                let (name, keys) = command.entry();
                let name = match command {
                    History(direction) => session
                        .project
                        .next_step(direction, session.tab())
                        .map(|step| format!("{name} {}", step.label)),
                    _ => None,
                }
                .unwrap_or(name.to_owned());
                let keys = keys.first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
                let mut button = Button::new(&name).shortcut_text(keys);
                if command == Follow {
                    button = button.selected(session.follows_running);
                }
                let button = ui.add_enabled(command.is_possible(session), button);
                self.ask_if_clicked(button.accessible_name(name), command);
            }
        }
    }
}
