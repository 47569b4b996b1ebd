//! Carries "Try a range" from the inspector to the Compare pane, through egui's memory.

use egui::{Context, Id};
use sortie::Bounds;
use sortie_sim::Knob;

/// What the inspector knows of a number, and its file does not say.
#[derive(Clone, Default)]
pub(crate) struct NumberInfo {
    pub(crate) name: String,
    pub(crate) bounds: Bounds,
}

#[derive(Clone)]
struct IsOffered(bool);

#[derive(Clone, Default)]
struct Asked(Option<Knob>);

/// Sets whether the inspector offers "Try a range". Call this before the panels are drawn.
pub(crate) fn offer_ranges(ctx: &Context, is_offered: bool) {
    ctx.data_mut(|data| data.insert_temp(Id::NULL, IsOffered(is_offered)));
}

pub(crate) fn are_ranges_offered(ctx: &Context) -> bool {
    matches!(ctx.data(|data| data.get_temp(Id::NULL)), Some(IsOffered(true)))
}

pub(crate) fn ask_for_range(ctx: &Context, knob: Knob, info: NumberInfo) {
    ctx.data_mut(|data| {
        data.insert_temp(Id::NULL, Asked(Some(knob)));
        data.insert_temp(Id::NULL, info);
    });
    ctx.request_repaint();
}

/// Takes the number for which a range was asked in this frame. Call this after the panels are drawn.
pub(crate) fn take_asked_range(ctx: &Context) -> Option<Knob> {
    ctx.data_mut(|data| data.remove_temp(Id::NULL)).and_then(|Asked(knob)| knob)
}

/// Returns the name and bounds of the number for which a range was last asked.
pub(super) fn last_asked(ctx: &Context) -> NumberInfo {
    ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}
