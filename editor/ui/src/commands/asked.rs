//! Gathers the commands of a frame, from keys, menus and buttons.

use egui::{Button, Context, Event, Key, Modifiers, Response, Ui};

use super::Command::{self, *};
use crate::session::Session;

/// Who has the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Focus {
    Canvas,
    /// Its undo is the document's.
    SourcePane,
    Field,
}

/// What has been asked for during this frame. It is done once every panel has been shown.
#[derive(Default)]
pub(crate) struct Commands {
    pub(crate) asked: Vec<Command>,
    pub(crate) pasted: Option<String>,
    /// What is typed between a command that opens a field and that field's having the keyboard.
    held: Option<Vec<Event>>,
}

fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Key { .. } | Event::Paste(_))
}

impl Commands {
    pub(crate) fn ask(&mut self, command: Command) {
        self.asked.push(command);
        if command.opens_field() {
            self.held.get_or_insert_default();
        }
    }

    /// Holds back what is typed while a field [is on its way](Command::opens_field), and hands it over
    /// once that has the keyboard. If none is coming after all, it is dropped.
    pub(crate) fn hand_over_keys(&mut self, ctx: &Context, is_field_coming: bool) {
        let Some(mut held) = self.held.take() else { return };
        if ctx.text_edit_focused() {
            ctx.input_mut(|input| drop(input.events.splice(..0, held)));
        } else if is_field_coming {
            ctx.input_mut(|input| held.extend(input.events.extract_if(.., |event| is_typing(event))));
            self.held = Some(held);
            ctx.request_repaint();
        }
    }

    pub(crate) fn ask_if_clicked(&mut self, response: Response, command: Command) {
        if response.clicked() {
            self.ask(command);
        }
    }

    /// Takes our shortcuts out of this frame's input.
    pub(crate) fn read_keys(&mut self, ctx: &Context, focus: Focus) {
        let is_heard = |command: &Command| {
            focus == Focus::Canvas
                || command.works_while_typing()
                || (focus == Focus::SourcePane && matches!(command, Travel(_)))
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
            all.filter(is_heard).find(|command| {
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
                let command = match (event, &mut self.held) {
                    (event, Some(held)) if is_typing(event) => {
                        let is_own = matches!(event, Event::Text(_)) && own_letter.take() == Some(true);
                        held.extend((!is_own).then(|| event.clone()));
                        return false;
                    }
                    (Event::Key { key, pressed: true, modifiers, .. }, _) => {
                        // A plain letter comes as a key and then as text.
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
                let (name, keys) = command.entry();
                let name = match command {
                    Travel(direction) => session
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
