//! The one theme: colours, text sizes and spacing.
//!
//! Kinds of node have muted colours, so that the bright ones can mean what is happening now.

use egui::{Color32, CornerRadius, FontId, Margin, Shadow, Stroke, Style, TextStyle, Visuals, vec2};
use sortie::{NodeKind, Severity};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// Behind the canvas, text fields and the battle.
pub(crate) const BACKDROP: Color32 = rgb(0x11151c);
pub(crate) const PANEL: Color32 = rgb(0x191e27);
/// Buttons, cards and menus.
pub(crate) const RAISED: Color32 = rgb(0x252c38);
pub(crate) const HOVERED: Color32 = rgb(0x323b4b);
pub(crate) const LINE: Color32 = rgb(0x2d3543);
pub(crate) const TEXT: Color32 = rgb(0xe4e9f1);
pub(crate) const MUTED: Color32 = rgb(0x9aa5b6);
pub(crate) const FAINT: Color32 = rgb(0x5d687a);
/// The selection, and whatever the pointer is about to do.
pub(crate) const ACCENT: Color32 = rgb(0x6cb2ff);

pub(crate) const RUNNING: Color32 = rgb(0xffcb57);
pub(crate) const SUCCEEDED: Color32 = rgb(0x62d394);
pub(crate) const FAILED: Color32 = rgb(0xe0747c);
pub(crate) const HALTED: Color32 = rgb(0xd28cf0);
pub(crate) const BREAKPOINT: Color32 = rgb(0xff5560);

pub(crate) const ERROR: Color32 = rgb(0xff6b6b);
pub(crate) const WARNING: Color32 = rgb(0xf0a952);
pub(crate) const COMMENT: Color32 = rgb(0x8fa896);
/// Numbers and other constants.
pub(crate) const VALUE: Color32 = rgb(0xe6bd96);

/// The colour of a kind of node. `None` is a type that the manifest does not have.
pub(crate) fn kind_colour(kind: Option<NodeKind>) -> Color32 {
    match kind {
        Some(NodeKind::Composite) => rgb(0x7ea6e8),
        Some(NodeKind::Decorator) => rgb(0xb39ce8),
        Some(NodeKind::Subtree) => rgb(0x66c2d1),
        Some(NodeKind::Condition) => rgb(0xa9c77d),
        Some(NodeKind::Action) => rgb(0xe39ab8),
        Some(NodeKind::Task) => rgb(0xe5a273),
        _ => MUTED,
    }
}

pub(crate) fn severity_colour(severity: Severity) -> Color32 {
    if severity == Severity::Error { ERROR } else { WARNING }
}

/// An opaque colour, `share` of the way from `base` to `tint`.
pub(crate) fn mix(base: Color32, tint: Color32, share: f32) -> Color32 {
    base.lerp_to_gamma(tint, share)
}

pub(crate) fn style() -> Style {
    let mut style = Style { visuals: visuals(), ..Style::default() };
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, FontId::proportional(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size = vec2(36.0, 21.0);
    style.spacing.menu_margin = Margin::same(6);
    style.spacing.tooltip_width = 340.0;
    style.spacing.indent = 12.0;
    style.interaction.selectable_labels = false;
    style
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    visuals.panel_fill = PANEL;
    visuals.window_fill = mix(PANEL, RAISED, 0.4);
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.extreme_bg_color = BACKDROP;
    visuals.faint_bg_color = mix(PANEL, RAISED, 0.5);
    visuals.weak_text_color = Some(MUTED);
    visuals.hyperlink_color = ACCENT;
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.selection.bg_fill = mix(PANEL, ACCENT, 0.32);
    visuals.selection.stroke = Stroke::new(1.0, mix(ACCENT, Color32::WHITE, 0.7));
    visuals.slider_trailing_fill = true;
    visuals.popup_shadow =
        Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(110) };
    visuals.window_shadow = visuals.popup_shadow;
    let widgets = &mut visuals.widgets;
    for (widget, fill, border, text) in [
        (&mut widgets.noninteractive, PANEL, LINE, mix(TEXT, MUTED, 0.2)),
        (&mut widgets.inactive, RAISED, Color32::TRANSPARENT, TEXT),
        (&mut widgets.hovered, HOVERED, FAINT, Color32::WHITE),
        (&mut widgets.active, HOVERED, ACCENT, Color32::WHITE),
        (&mut widgets.open, HOVERED, LINE, TEXT),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.bg_stroke = Stroke::new(1.0, border);
        widget.fg_stroke.color = text;
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    }
    widgets.inactive.bg_fill = HOVERED;
    visuals
}
