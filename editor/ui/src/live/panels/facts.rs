//! The selected agent's facts, with their values, units and docs.

use egui::{Label, RichText, Ui};
use sortie::{FactDeclaration, Manifest, Value};
use sortie_language::expression::ShortValue;

use crate::live::game::Overview;
use crate::theme;
use crate::widgets::{doc_label, heading};

/// The most items of a list that are written out.
const MOST_ITEMS: usize = 4;

/// Returns true if each word of `query` is in one of `texts`, in any letter case.
pub(super) fn is_found(query: &str, texts: &[&str]) -> bool {
    let text = texts.join(" ").to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

pub(super) fn facts_ui(ui: &mut Ui, overview: &Overview, manifest: &Manifest, query: &str) {
    let vocabulary = manifest.vocabulary();
    if vocabulary.facts().is_empty() || overview.watched.is_none() {
        return;
    }
    heading(ui, "Facts");
    let trace = overview.live_trace.as_deref().or(overview.traces_now().next_back());
    let facts =
        vocabulary.facts().iter().enumerate().filter(|(_, fact)| is_found(query, &[&fact.name, &fact.doc]));
    let mut facts = Vec::from_iter(facts);
    facts.sort_by_key(|(_, fact)| (!is_found(query, &[&fact.name]), !fact.takes.is_empty(), &fact.name));
    if facts.is_empty() {
        ui.weak("No fact matches.");
    }
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 16.0);
    for (index, fact) in facts {
        let label = vocabulary.fact_label(index);
        let values = trace.and_then(|trace| {
            let polled =
                trace.polled_facts.iter().find(|(known, _)| **known == *label).map(|(_, values)| &values[..]);
            let read = || trace.facts.iter().find(|(known, _)| *known == label);
            polled.or_else(|| read().map(|(_, value)| std::slice::from_ref(value)))
        });
        let (text, colour) = match values {
            Some(values) => (overview.with_names(&words_for(fact, values)), theme::value()),
            None => (
                format!(
                    "not read{}",
                    fact.unit.as_ref().map(|unit| format!(" ({unit})")).unwrap_or_default()
                ),
                theme::faint(),
            ),
        };
        let row = ui.horizontal(|ui| {
            ui.label(RichText::new(fact.signature()).color(theme::text()));
            ui.add(Label::new(RichText::new(text).color(colour)).truncate())
        });
        let value = row.inner;
        if !fact.takes.is_empty() {
            value.on_hover_text(
                "It depends on its arguments. This is the first value that the tree read in this tick.",
            );
        }
        doc_label(ui, &fact.doc);
        ui.add_space(4.0);
    }
}

fn words_for(fact: &FactDeclaration, values: &[Value]) -> String {
    let one = |&value: &Value| match value {
        Value::Vector(_) => format!("({})", ShortValue(Some(value))),
        _ => ShortValue(Some(value)).to_string(),
    };
    let mut items = Vec::from_iter(values.iter().take(MOST_ITEMS).map(one));
    items.extend((values.len() > MOST_ITEMS).then(|| format!("and {} more", values.len() - MOST_ITEMS)));
    let text = if fact.is_list { format!("[{}]", items.join(", ")) } else { items.concat() };
    fact.unit.iter().fold(text, |text, unit| format!("{text} {unit}"))
}
