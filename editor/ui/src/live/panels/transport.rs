//! Play, pause and step, by button and by key.

use egui::{Align, Button, Key, Layout, Modifiers, RichText, Ui};
use sortie_sim::timeline::{NodeKey, TickRecord, continues};

use crate::icons::Icon;
use crate::live::game::{GameRequest, Overview};
use crate::live::marker::{Symbol, kinds_in};
use crate::theme;

/// The order that a key of this frame gives.
pub(in crate::live) fn shortcut(ctx: &egui::Context, overview: &Overview) -> Option<GameRequest> {
    // Space presses a focused button, and all three are typed into text.
    let is_free = ctx.memory(|memory| memory.focused().is_none());
    let is_pressed = |modifiers, key, plain| {
        ctx.input_mut(|input| {
            input.consume_key(modifiers, key) || (is_free && input.consume_key(Modifiers::NONE, plain))
        })
    };
    if is_pressed(Modifiers::SHIFT, Key::F10, Key::Comma) {
        Some(GameRequest::Seek(overview.now.saturating_sub(1)))
    } else if is_pressed(Modifiers::NONE, Key::F10, Key::Period) {
        Some(GameRequest::Step)
    } else {
        let toggle = if overview.is_paused { GameRequest::Play } else { GameRequest::Pause };
        is_pressed(Modifiers::NONE, Key::F5, Key::Space).then_some(toggle)
    }
}

/// `node` has the keys of the node that is selected on the canvas, if the agent has it.
pub(super) fn transport_ui(
    ui: &mut Ui,
    overview: &Overview,
    node: &[NodeKey],
    orders: &mut Vec<GameRequest>,
) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let what = if node.is_empty() { "of task" } else { "in the selected node's result" };
    let mut button = |icon: Icon, name: &str, hint: &str, order: &dyn Fn() -> GameRequest| {
        if icon.framed_button(ui, name).on_hover_text(format!("{name} {hint}")).clicked() {
            orders.push(order());
        }
    };
    let back = || GameRequest::Seek(overview.now.saturating_sub(1));
    button(Icon::SKIP.mirrored(), "Previous change", what, &|| {
        GameRequest::Seek(previous_change(overview, node))
    });
    button(Icon::STEP.mirrored(), "Step back", "(comma)", &back);
    match overview.is_paused {
        true => button(Icon::PLAY, "Play", "(space)", &|| GameRequest::Play),
        false => button(Icon::PAUSE, "Pause", "(space)", &|| GameRequest::Pause),
    }
    button(Icon::STEP, "Step", "(full stop)", &|| GameRequest::Step);
    button(Icon::SKIP, "Next change", what, &|| GameRequest::Seek(next_change(overview, node)));
    ui.add_space(4.0);
    if let Some(seconds) = overview.seconds_at(overview.now) {
        let hash = overview.hash.filter(|_| overview.is_paused).map(|hash| {
            format!("\nTwo runs with one hash at one time have gone alike. This has hash {hash:016x}")
        });
        let details = format!("{}{}", overview.memory, hash.unwrap_or_default());
        let time = ui.label(RichText::new(format!("{seconds:6.2} s")).monospace().color(theme::text()));
        ui.ctx().accesskit_node_builder(time.id, |node| node.set_description(details.as_str()));
        time.on_hover_text(details);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if overview.is_in_past() && overview.is_paused {
            past_ui(ui, overview, orders);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| key_ui(ui, overview));
    });
}

/// The markers that the strip has, as far as there is room.
fn key_ui(ui: &mut Ui, overview: &Overview) {
    let markers =
        kinds_in(overview.history.values()).into_iter().map(|marker| (Symbol::of(marker), marker.label()));
    let edit = (!overview.inputs.is_empty()).then(|| (Symbol::input(), "edit"));
    for (symbol, label) in markers.chain(edit) {
        if ui.available_width() > 100.0 {
            symbol.key_ui(ui, label);
        }
    }
}

fn past_ui(ui: &mut Ui, overview: &Overview, orders: &mut Vec<GameRequest>) {
    let fill = ui.visuals().selection.bg_fill;
    let mut button = |button: Button, hint: &str, order| {
        if ui.add(button).on_hover_text(hint).clicked() {
            orders.push(order);
        }
    };
    button(Button::new("Latest"), "Back to the last tick that is recorded", GameRequest::Seek(overview.last));
    if overview.rewinds && !overview.is_read_only {
        button(Button::new("Replay"), "Play the past as it happened", GameRequest::Replay);
    }
    if overview.can_go_on() {
        let go_on = Button::new("Go on from here").fill(fill);
        button(
            go_on,
            "Play on with the trees as they are now. The old future stays as a ghost.",
            GameRequest::Play,
        );
    }
}

/// Whether two ticks differ in the results of `node`, or with no node in their tasks.
fn differ(a: Option<&TickRecord>, b: &TickRecord, node: &[NodeKey]) -> bool {
    match node {
        [] => a.is_none_or(|a| !continues(a, b)),
        keys => keys.iter().any(|key| {
            let later = b.activity.statuses.get(key);
            later.is_some() && a.and_then(|a| a.activity.statuses.get(key)) != later
        }),
    }
}

/// The ticks on which something is not as on the tick before.
fn changes<'s>(overview: &'s Overview, node: &'s [NodeKey]) -> impl Iterator<Item = u64> + 's {
    let pairs = std::iter::once(None).chain(overview.history.values().map(Some)).zip(&overview.history);
    pairs.filter(|(before, (_, record))| differ(*before, record, node)).map(|(_, (&tick, _))| tick)
}

fn previous_change(overview: &Overview, node: &[NodeKey]) -> u64 {
    changes(overview, node).take_while(|&tick| tick < overview.now).last().unwrap_or(overview.first)
}

fn next_change(overview: &Overview, node: &[NodeKey]) -> u64 {
    changes(overview, node).find(|&tick| tick > overview.now).unwrap_or(overview.last)
}
