//! The selected agent's vars, lists and shared vars, which can be edited while paused.

use egui::{CollapsingHeader, Grid, Ui};
use sortie::tools::AgentInput;
use sortie::tools::link::Watched;
use sortie::{Manifest, Outline, Value, ValueType};
use sortie_language::limits::LIST_ITEMS;
use sortie_language::view::{Section, Tree};
use sortie_language::wording::count;

use super::facts::is_found;
use super::value::{first_value, value_ui};
use crate::icons::Icon;
use crate::live::game::{GameRequest, Overview};
use crate::widgets::heading;

/// The most items of a list that get a row.
const MOST_ITEMS: usize = 100;

/// What the text of a tree says of a var.
#[derive(Default)]
struct Declared<'o> {
    is_shared: bool,
    words: Vec<&'o str>,
    items: Option<ValueType>,
}

impl<'o> Declared<'o> {
    /// `name` is the engine's, in which a subtree's own var is `tree/var` or `tree#2/var`.
    fn of(name: &str, outline: &'o Outline, manifest: &'o Manifest) -> Self {
        let find = |tree: &str, section: Section, name: &str| {
            let tree = Tree::of(outline.sources.get(tree)?, manifest.vocabulary())?;
            let value = tree.value_of(section, name)?;
            Some(Self {
                is_shared: section == Section::Shared,
                words: tree.words_of(value),
                items: tree.item_type_of(value),
            })
        };
        let in_subtree = || {
            let (call, var) = name.rsplit_once('/')?;
            find(call, Section::Vars, var).or_else(|| find(call.rsplit_once('#')?.0, Section::Vars, var))
        };
        find(outline.call.tree(), Section::Vars, name)
            .or_else(|| outline.sources.iter().find_map(|file| find(file.name(), Section::Shared, name)))
            .or_else(in_subtree)
            .unwrap_or_default()
    }
}

pub(super) fn vars_ui(
    ui: &mut Ui,
    overview: &Overview,
    manifest: &Manifest,
    query: &str,
    orders: &mut Vec<GameRequest>,
) {
    let Some(Watched { outline, vars, lists, .. }) = &overview.watched else {
        ui.weak("Select an agent that runs a tree to see its vars.");
        return;
    };
    let can_edit = overview.is_paused && overview.can_change();
    if !query.is_empty() {
        // The room goes to what is found.
    } else if vars.is_empty() && lists.is_empty() {
        ui.weak(format!("The tree {} and its subtrees have no vars.", outline.call.tree()));
    } else if overview.is_read_only {
        ui.weak("A recording cannot be edited.");
    } else if !can_edit {
        ui.weak(if overview.is_paused { "A game's past cannot be edited." } else { "Pause to edit them." });
    }
    let declared = |name: &str| Declared::of(name, outline, manifest);
    for is_shared in [false, true] {
        let vars: Vec<_> = vars
            .iter()
            .filter(|(name, _)| is_found(query, &[name]) && declared(name).is_shared == is_shared)
            .collect();
        let lists: Vec<_> = lists
            .iter()
            .filter(|(name, _)| is_found(query, &[name]) && declared(name).is_shared == is_shared)
            .collect();
        if is_shared && !(vars.is_empty() && lists.is_empty()) {
            heading(ui, "Shared with its group");
        }
        if !vars.is_empty() {
            Grid::new(("vars", is_shared)).num_columns(2).show(ui, |ui| {
                for (name, value) in vars {
                    ui.label(name);
                    let edited = row_ui(ui, can_edit, |ui| value_ui(ui, name, *value, &declared(name).words));
                    orders.extend(
                        edited.map(|value| GameRequest::Tell(AgentInput::SetVar(name.clone(), value))),
                    );
                    ui.end_row();
                }
            });
        }
        for (name, items) in lists {
            let header =
                CollapsingHeader::new(format!("{name}: {}", count(items.len(), "item"))).id_salt(name);
            let edited =
                header.show(ui, |ui| list_ui(ui, name, items, (declared(name).items, &[]), can_edit));
            let input = edited.body_returned.flatten().map(|items| AgentInput::SetList(name.clone(), items));
            orders.extend(input.map(GameRequest::Tell));
        }
    }
}

fn row_ui<T>(ui: &mut Ui, can_edit: bool, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| ui.add_enabled_ui(can_edit, contents).inner).inner
}

/// The new items, if they were edited.
pub(super) fn list_ui(
    ui: &mut Ui,
    name: &str,
    items: &[Value],
    (holds, words): (Option<ValueType>, &[&str]),
    can_edit: bool,
) -> Option<Vec<Value>> {
    let mut edited = None;
    for (index, &item) in items.iter().enumerate().take(MOST_ITEMS) {
        let label = format!("{name}[{index}]");
        let with = |new: &[Value]| Some([&items[..index], new, &items[index + 1..]].concat());
        row_ui(ui, can_edit, |ui| {
            ui.weak(index.to_string());
            if let Some(value) = value_ui(ui, &label, item, words) {
                edited = with(&[value]);
            }
            if Icon::CROSS.button(ui, &format!("Remove {label}")).clicked() {
                edited = with(&[]);
            }
        });
    }
    if items.len() > MOST_ITEMS {
        ui.weak(format!("and {} more", items.len() - MOST_ITEMS));
    }
    let new = items
        .last()
        .copied()
        .or(holds.map(|holds| first_value(holds, words)))
        .filter(|_| items.len() < LIST_ITEMS);
    let add =
        |ui: &mut Ui| ui.small_button("Add").accessible_name(format!("Add an item to {name}")).clicked();
    if row_ui(ui, can_edit && new.is_some(), add) {
        edited = Some(items.iter().copied().chain(new).collect());
    }
    edited
}
