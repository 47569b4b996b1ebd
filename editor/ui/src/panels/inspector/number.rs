//! The widget for a number, which is dragged within its range or typed.

use egui::{Direction, DragValue, Layout, Rect, Response, Ui, vec2};
use sortie::{Bounds, SettingType};
use sortie_language::view::unit_suffix;

use super::form::Slot;
use crate::field::{Field, read_number};
use crate::theme;

/// A range wider than this gets no bar, because the bar would barely move.
const WIDEST_BAR: f64 = 10_000.0;
/// The magnitude from which an `f64` cannot represent every whole number.
const MIN_INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Returns a type's minimum and maximum, and whether its numbers are whole.
pub(super) fn range_of(takes: &SettingType, bounds: Bounds) -> (f64, f64, bool) {
    match *takes {
        SettingType::Whole { min, max } => (min as f64, max as f64, true),
        SettingType::Count(_) => (1.0, u32::MAX.into(), true),
        _ => (f32::MIN.into(), f32::MAX.into(), bounds.whole),
    }
}

fn shown(number: f64) -> String {
    if number.abs() < 1e12 { number.to_string() } else { format!("{number:e}") }
}

/// Parses a typed number, or returns the reason that the slot cannot take it. Nothing is rounded or clamped.
fn read(typed: &str, slot: &Slot, takes: &SettingType) -> Result<f64, String> {
    let (typed, bounds, (least, most, is_whole)) = (typed.trim(), slot.bounds, range_of(takes, slot.bounds));
    let typed = slot.unit.as_deref().and_then(|unit| typed.strip_suffix(unit)).unwrap_or(typed);
    let number = match typed.strip_suffix('%').filter(|_| bounds.max == Some(1.0)) {
        // Dividing by 100 would turn 1.1 into 0.011000000000000001.
        Some(percent) => read_number(&format!("{}e-2", read_number(percent)?))?,
        None => read_number(typed)?,
    };
    if !bounds.contains(number) {
        Err(format!("It must be {bounds}."))
    } else if is_whole && number.fract() != 0.0 {
        Err("It must be a whole number.".into())
    } else if !(least..=most).contains(&number) {
        Err(format!("It must be from {} to {}.", shown(least), shown(most)))
    } else if is_whole && number.abs() >= MIN_INEXACT {
        Err("A whole number this long would be rounded here. Type it in the source pane.".into())
    } else {
        Ok(number)
    }
}

/// Shows a number, with a bar for its position in its range.
///
/// Returns the RON of the new number if it changed. The RON has a decimal point if `literal` had one.
pub(super) fn number_ui(
    ui: &mut Ui,
    slot: &Slot,
    takes: &SettingType,
    old: f64,
    literal: &str,
    width: f32,
) -> (Response, Option<String>) {
    let (bounds, (least, most, is_whole)) = (slot.bounds, range_of(takes, slot.bounds));
    let step = if is_whole { 1.0 } else { 0.001 };
    let least =
        [bounds.min, bounds.above.map(|above| above + step)].into_iter().flatten().fold(least, f64::max);
    let most = bounds.max.map_or(most, |max| max.min(most)).max(least);
    // The speed scales with the number, because a range may be only a safety limit far from any useful value.
    let speed = (old.abs().min(1e30) / 50.0).max(0.01).min((most - least) / 200.0);
    let mut dragged = old;
    let drag = DragValue::new(&mut dragged)
        .range(least..=most)
        .clamp_existing_to_range(false)
        .speed(if is_whole { speed.max(0.1) } else { speed })
        .custom_formatter(|number, _| shown(number))
        .suffix(slot.unit.as_deref().map(unit_suffix).unwrap_or_default())
        .clip_text(true);
    let drag = if is_whole { drag.max_decimals(0) } else { drag };
    let field = Field::new(ui, &slot.name, &shown(old));
    let filled = Layout::centered_and_justified(Direction::LeftToRight);
    let (response, typed) = ui
        .allocate_ui_with_layout(vec2(width, 21.0), filled, |ui| {
            field.number(ui, drag, |typed| read(typed, slot, takes))
        })
        .inner;
    if bounds.max.is_some() && most > least && most - least <= WIDEST_BAR && !response.has_focus() {
        bar_ui(ui, response.rect, ((old - least) / (most - least)).clamp(0.0, 1.0) as f32);
    }
    let range = (!bounds.is_open()).then(|| format!(" It must be {bounds}."));
    let default = slot.default.as_ref().map(|default| format!(" The default is {default}."));
    let response = response.accessible_name(&slot.name).on_hover_text(format!(
        "Drag, or click to type.{}{}",
        range.unwrap_or_default(),
        default.unwrap_or_default()
    ));
    // The arrow keys step past the ends of a `DragValue`'s range.
    let dragged = (if is_whole { dragged.round() } else { dragged }).clamp(least, most);
    let number = typed.or(response.changed().then_some(dragged)).filter(|&number| number != old);
    let has_point = |number: f64| literal.contains('.') || (!is_whole && number.abs() >= 1e15);
    (
        response,
        number.map(|number| if has_point(number) { format!("{number:?}") } else { number.to_string() }),
    )
}

fn bar_ui(ui: &Ui, widget: Rect, share: f32) {
    let track = widget.shrink2(vec2(3.0, 0.0));
    let bar = |share: f32| {
        Rect::from_min_size(track.left_bottom() - vec2(0.0, 2.0), vec2(track.width() * share, 2.0))
    };
    ui.painter().rect_filled(bar(1.0), 1, theme::hovered());
    ui.painter().rect_filled(bar(share), 1, theme::accent());
}
