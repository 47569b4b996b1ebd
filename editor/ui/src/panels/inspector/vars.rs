//! Editors for the vars that are declared with several values: a `OneOf`, and a list.

use egui::{RichText, Ui};
use sortie::{SettingType, Symbol, ValueType};
use sortie_ide::edit::{Change, Key, free_name, placeholder_of_type};
use sortie_language::syntax::{Expr, ExprKind, quote};

use super::form::{Edit, Form, Given, RowTitle, Slot};
use super::scalars::{choice_ui, setting_type};
use crate::field::Field;
use crate::icons::Icon;
use crate::theme;

/// Items beyond this many can only be edited in the source pane.
const MAX_ITEMS: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum MultiValue<'g> {
    Words(&'g [Expr]),
    List(ValueType, &'g [Expr]),
}

fn empty_list(holds: ValueType) -> String {
    format!("ListOf({holds:?})")
}

impl Form<'_> {
    /// Reads a `OneOf` or a list. Returns `None` for a single value, and for a form that these editors cannot show.
    pub(super) fn multi_value<'g>(&self, value: Given<'g>) -> Option<MultiValue<'g>> {
        match (&value.expr.kind, value.expr.unwrap_call("OneOf").map(|words| &words.kind)) {
            (_, Some(ExprKind::List(words))) => {
                words.iter().all(|word| word.as_text().is_some()).then_some(MultiValue::Words(words))
            }
            (ExprKind::List(items), _) => Some(MultiValue::List(self.tree.item_type_of(value.expr)?, items)),
            _ => Some(MultiValue::List(
                value.expr.unwrap_call("ListOf").and(self.tree.item_type_of(value.expr))?,
                &[],
            )),
        }
    }

    /// Shows the widget beside the var's name: its initial word, or the type of its items.
    pub(super) fn multi_value_head_ui(&mut self, ui: &mut Ui, slot: &Slot, multi_value: MultiValue) {
        match multi_value {
            MultiValue::Words(words) => {
                let words: Vec<&str> = words.iter().filter_map(Expr::as_text).collect();
                let first = words.first().copied().unwrap_or_default();
                let (response, chosen) = choice_ui(ui, first, words.iter().copied(), str::to_owned);
                let response =
                    response.accessible_name(&slot.name).on_hover_text("The word that it starts as");
                if let Some(index) = chosen.and_then(|chosen| words.iter().position(|word| *word == chosen)) {
                    self.change(&word_slot(slot, index), Change::Set(quote(first)), response.id);
                    self.change(&word_slot(slot, 0), Change::Set(quote(words[index])), response.id);
                }
            }
            MultiValue::List(holds, []) => {
                let names = ValueType::ALL.map(|holds| format!("list of {holds}"));
                let (response, chosen) = choice_ui(
                    ui,
                    &format!("list of {holds}"),
                    names.iter().map(String::as_str),
                    str::to_owned,
                );
                if let Some(index) = chosen.and_then(|chosen| names.iter().position(|name| *name == chosen)) {
                    self.change(slot, Change::Set(empty_list(ValueType::ALL[index])), response.id);
                }
            }
            MultiValue::List(holds, _) => {
                _ = ui.label(RichText::new(format!("list of {holds}")).color(theme::muted()))
            }
        }
    }

    pub(super) fn multi_value_ui(&mut self, ui: &mut Ui, slot: &Slot, value: Given, multi_value: MultiValue) {
        let (new, whole) = match multi_value {
            MultiValue::Words(words) => {
                (0..words.len().min(MAX_ITEMS)).for_each(|index| self.word_ui(ui, slot, words, index));
                (
                    word_slot(slot, words.len()),
                    quote(&free_name("word", words.iter().filter_map(Expr::as_text))),
                )
            }
            MultiValue::List(holds, items) => {
                let before = self.edits.len();
                let item = |index: usize| {
                    slot.part(&format!("{} {}", slot.name, index + 1), Key::Index(index), setting_type(holds))
                };
                for (index, expr) in items.iter().enumerate().take(MAX_ITEMS) {
                    self.row(ui, &item(index), Some(value.with(expr)), RowTitle::Item);
                }
                // Removing the last item writes `ListOf(..)`, because `[]` would lose the type.
                if let Some((Edit::Value(keys, change @ Change::Remove), _)) =
                    self.edits.get_mut(before).filter(|_| items.len() == 1)
                {
                    (*keys, *change) = (slot.keys.clone(), Change::Set(empty_list(holds)));
                }
                let first = placeholder_of_type(&SettingType::Input(Some(holds)), slot.bounds, self.tree);
                if items.is_empty() {
                    (slot.clone(), format!("[{first}]"))
                } else {
                    (item(items.len()), first)
                }
            }
        };
        let button = ui.small_button("Add").accessible_name(format!("Add to {}", slot.name));
        if button.clicked() {
            self.change(&new, Change::Set(whole), button.id);
        }
    }

    fn word_ui(&mut self, ui: &mut Ui, slot: &Slot, words: &[Expr], index: usize) {
        let word = words[index].as_text().unwrap_or_default();
        let read = |typed: &str| match Symbol::new(typed) {
            _ if words.iter().any(|other| other.as_text() == Some(typed)) => {
                Err("It has that word already.".to_owned())
            }
            Ok(_) => Ok(typed.to_owned()),
            Err(_) => Err(format!("A word has at most {} bytes.", Symbol::MAX_BYTES)),
        };
        let size = egui::vec2(ui.available_width(), 22.0);
        ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let remove = ui
                .add_enabled_ui(words.len() > 1, |ui| Icon::CROSS.button(ui, &format!("Remove {word}")))
                .inner;
            let (response, typed) =
                Field::new(ui, &format!("word {index}"), word).line(ui, |edit| edit, read);
            let response = response.accessible_name(format!("{} word {}", slot.name, index + 1));
            if let Some(typed) = typed {
                self.edits
                    .push((Edit::Word(word_slot(slot, index).keys, word.to_owned(), typed), response.id));
            } else if remove.clicked() {
                self.change(&word_slot(slot, index), Change::Remove, remove.id);
            }
        });
    }
}

fn word_slot(slot: &Slot, index: usize) -> Slot {
    slot.part("", Key::Index(0), None).part("", Key::Index(index), None)
}
