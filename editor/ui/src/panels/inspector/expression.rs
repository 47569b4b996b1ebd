//! The field for an expression, with highlighting, completion, checking and the live values of its names.
//!
//! Completion and checking need the whole file, but the typed text is not in the file until it is applied. So they
//! run on a [`Candidate`] copy of the file, and offsets are mapped between the copy and the field, allowing for the
//! escapes that quoting adds.

use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::{KeyboardShortcut, Modifiers, RichText, Stroke, TextBuffer, TextEdit, Ui};
use sortie::{Problem, SettingType, Source, ValueType};
use sortie_ide::assist::Assistant;
use sortie_ide::edit::{Change, Key};
use sortie_language::Span;
use sortie_language::declare::Also;
use sortie_language::expression::names_in;
use sortie_language::syntax::{ExprKind, quote};

use super::FocusField;
use super::collections::unwrapped;
use super::form::{Form, Given, Slot};
use crate::field::{self, Completer, Field};
use crate::panels::highlight::{FONT, append_expression, colour_of_name};
use crate::theme;
use crate::widgets::problem_label;

/// A copy of the file with the typed text in place of the old expression.
struct Candidate<'t> {
    source: Source,
    /// The offset of the string's opening quote.
    start: usize,
    typed: &'t str,
}

impl<'t> Candidate<'t> {
    fn new(source: &Source, old: Span, typed: &'t str) -> Self {
        let text = [&source.text()[..old.start], &quote(typed), &source.text()[old.end..]].concat();
        Self { source: source.with_text(text), start: old.start, typed }
    }

    fn to_file(&self, typed: usize) -> usize {
        self.start + quote(&self.typed[..typed]).len() - 1
    }

    fn to_typed(&self, Span { start, end }: Span) -> Span {
        let cuts: Vec<usize> = self.typed.char_indices().map(|(at, _)| at).collect();
        let back = |file| {
            cuts.get(cuts.partition_point(|&at| self.to_file(at) < file)).copied().unwrap_or(self.typed.len())
        };
        Span::new(back(start), back(end))
    }

    /// Returns the first error inside the string, and its span in the typed text.
    fn mistake(&self, assistant: Assistant) -> Option<(Problem, Span)> {
        let string = self.start..=self.to_file(self.typed.len());
        let problem =
            assistant.errors(&self.source).into_iter().find(|error| string.contains(&error.span.start))?;
        let span = self.to_typed(problem.span);
        Some((problem, span))
    }
}

/// The last check of a field's text, cached so that the check does not run on every frame.
#[derive(Clone)]
struct CachedCheck {
    source: Source,
    typed: String,
    /// A sketch or a new manifest changes the facts, and not the file.
    facts: Arc<[sortie::FactDeclaration]>,
    mistake: Arc<Option<(Problem, Span)>>,
}

/// Returns the text to edit, if `value` is an expression or a condition's placeholder `true` or `false`.
pub(super) fn text_of<'g>(slot: &Slot, value: Given<'g>) -> Option<&'g str> {
    let is_condition = slot.takes == Some(SettingType::Input(Some(ValueType::Bool)))
        && (slot.default.is_none() || slot.also == Some(Also::Item))
        && slot.can_bind;
    let value = unwrapped(value);
    match value.expr.kind {
        ExprKind::Bool(_) if is_condition => Some(value.ron()),
        // A number would give every item the same score.
        ExprKind::Number(_) if slot.also == Some(Also::Item) => Some(value.ron()),
        _ => slot.expression(value.expr),
    }
}

impl Form<'_> {
    pub(super) fn expression_ui(&mut self, ui: &mut Ui, slot: &Slot, value: Given, current: &str) {
        if value.expr.unwrap_call("Some").is_some() {
            return self.expression_ui(
                ui,
                &slot.part(&slot.name, Key::Index(0), slot.takes.clone()),
                unwrapped(value),
                current,
            );
        }
        let (tree, assistant) = (self.tree, Assistant::new(self.sources, self.tree.vocabulary));
        let wrapped = value.expr.unwrap_call("Expr");
        // A default value is not in the file, so it has no span to replace and cannot be checked.
        let place = std::ptr::eq(value.text, tree.source.text()).then(|| wrapped.unwrap_or(value.expr).span);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = LayoutJob::default();
            append_expression(&mut job, text.as_str(), tree);
            job.wrap.max_width = width;
            crate::bidi::reordered(ui.ctx(), ui.painter().layout_job(job))
        };
        let (mut shown, mut mistake) = (String::new(), Arc::new(None));
        let add = |ui: &mut Ui, text: &mut String, id| {
            let completer = Completer::before(ui, id);
            let output = TextEdit::multiline(text)
                .id(id)
                .font(FONT)
                .desired_rows(1)
                .desired_width(f32::INFINITY)
                .return_key(KeyboardShortcut::new(Modifiers::SHIFT, egui::Key::Enter))
                .layouter(&mut layouter)
                .show(ui);
            completer.after(ui, &output, text, |typed, cursor| {
                let Some(candidate) = place.map(|place| Candidate::new(tree.source, place, typed)) else {
                    return Default::default();
                };
                let mut found = assistant.complete(&candidate.source, candidate.to_file(cursor));
                found.span = candidate.to_typed(found.span);
                found
            });
            if let Some(place) = place {
                let known = ui.data(|data| data.get_temp::<CachedCheck>(id));
                let checked = known
                    .filter(|known| {
                        known.source == *tree.source
                            && known.typed == *text
                            && *known.facts == *tree.vocabulary.facts()
                    })
                    .unwrap_or_else(|| CachedCheck {
                        source: tree.source.clone(),
                        typed: text.clone(),
                        facts: tree.vocabulary.facts().into(),
                        mistake: Arc::new(Candidate::new(tree.source, place, text).mistake(assistant)),
                    });
                mistake = Arc::clone(&checked.mistake);
                ui.data_mut(|data| data.insert_temp(id, checked));
            }
            if let Some((_, span)) = *mistake {
                let [first, last] = [span.start, span.end].map(|at| {
                    output
                        .galley
                        .pos_from_cursor(CCursor::new(text[..at].chars().count()))
                        .translate(output.galley_pos.to_vec2())
                });
                let right = if first.top() == last.top() {
                    last.right()
                } else {
                    output.response.response.rect.right() - 4.0
                };
                ui.painter().hline(
                    first.left()..=right.max(first.left() + 6.0),
                    first.bottom(),
                    Stroke::new(1.5, theme::error()),
                );
            }
            shown.clone_from(text);
            output.response.response
        };
        let (response, typed) =
            Field::new(ui, "expression", current).custom(ui, add, |typed| Ok(quote(typed)));
        let response = response.accessible_name(&slot.name);
        if matches!(&self.focus, Some(FocusField::Expression(keys)) if slot.keys.starts_with(keys)) {
            field::focus(&response, current);
        }
        // The scope keeps the ids of later widgets stable. Errors in applied text are listed with the node's
        // problems.
        ui.scope(|ui| {
            if let Some((problem, _)) = (*mistake).as_ref().filter(|_| shown != current) {
                problem_label(ui, problem);
            }
            self.values_ui(ui, &shown);
        });
        let string =
            if wrapped.is_some() { slot.part(&slot.name, Key::Index(0), None) } else { slot.clone() };
        typed.into_iter().for_each(|ron| self.change(&string, Change::Set(ron), response.id));
    }

    /// Shows the selected agent's value for each name in the expression.
    fn values_ui(&self, ui: &mut Ui, text: &str) {
        let mut names: Vec<&str> = Vec::new();
        for name in names_in(text).into_iter().map(|name| &text[name.range()]) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        for (name, value) in
            names.into_iter().filter_map(|name| Some((name, self.watch.as_ref()?.value(name)?)))
        {
            let mut job = LayoutJob::default();
            for (text, colour) in [
                (name, colour_of_name(self.tree, name)),
                (" is ", theme::muted()),
                (value.as_str(), theme::text()),
            ] {
                RichText::new(text).font(FONT).color(colour).append_to(
                    &mut job,
                    ui.style(),
                    FONT.into(),
                    egui::Align::Center,
                );
            }
            ui.add(egui::Label::new(job).truncate());
        }
    }
}
