//! The dark and the light theme: colours, text sizes and spacing.
//!
//! Ask for a colour each time that it is painted, and do not keep it, as the theme can change on any frame.
//! Kinds of node have muted colours, so that the strong ones can mean what is happening now.

use std::cell::Cell;

use egui::ecolor::Hsva;
use egui::{Color32, CornerRadius, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, Visuals, vec2};
use sortie::{NodeKind, Severity};
use sortie_sim::timeline::NodeStatus;

thread_local! {
    /// The theme of the editor being drawn. It is global because much painting code has no `Ui` to ask.
    static THEME: Cell<Theme> = const { Cell::new(Theme::Dark) };
}

/// Sets the theme for everything that this thread paints from now on.
pub(crate) fn set(theme: Theme) {
    THEME.set(theme);
}

pub(crate) fn current() -> Theme {
    THEME.get()
}

fn by_theme<T>(dark: T, light: T) -> T {
    if THEME.get() == Theme::Dark { dark } else { light }
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// Gives each colour a function, which follows the theme, and a field in [`DARK`].
macro_rules! colours {
    ($($(#[$doc:meta])* $name:ident: $dark:literal, $light:literal;)*) => {
        pub(crate) struct Colours {
            $(pub(crate) $name: Color32,)*
        }

        /// The dark theme's colours, for painting on the game view, which is dark in both themes.
        pub(crate) const DARK: Colours = Colours { $($name: rgb($dark),)* };

        $($(#[$doc])* pub(crate) fn $name() -> Color32 {
            by_theme(DARK.$name, rgb($light))
        })*
    };
}

// Dark, then light.
colours! {
    /// Behind the canvas and text fields.
    backdrop: 0x11151c, 0xfcfcfd;
    panel: 0x191e27, 0xf0f2f6;
    /// Buttons, cards and menus.
    raised: 0x252c38, 0xe0e4eb;
    hovered: 0x323b4b, 0xd0d6e0;
    line: 0x2d3543, 0xcdd3dd;
    /// More contrast than ordinary text.
    strong: 0xffffff, 0x000000;
    text: 0xe4e9f1, 0x1b2230;
    muted: 0x9aa5b6, 0x535e70;
    faint: 0x5d687a, 0x8b95a5;
    /// The selection, and whatever the pointer is about to do.
    accent: 0x6cb2ff, 0x1667c9;

    running: 0xffcb57, 0xa05a00;
    succeeded: 0x62d394, 0x147a43;
    failed: 0xe0747c, 0xbb3642;
    halted: 0xd28cf0, 0x8e3bb8;
    breakpoint: 0xff5560, 0xd91f2e;

    error: 0xff6b6b, 0xc4232b;
    warning: 0xf0a952, 0x9c5600;
    comment: 0x8fa896, 0x4a7056;
    /// Numbers and other constants.
    value: 0xe6bd96, 0x8c4f16;
}

/// Returns the colour of a kind of node. `None` is a type that the manifest does not declare.
pub(crate) fn kind_colour(kind: Option<NodeKind>) -> Color32 {
    match kind {
        Some(NodeKind::Composite) => rgb(by_theme(0x7ea6e8, 0x2f62b8)),
        Some(NodeKind::Decorator) => rgb(by_theme(0xb39ce8, 0x6f4fc0)),
        Some(NodeKind::Subtree) => rgb(by_theme(0x66c2d1, 0x0f7585)),
        Some(NodeKind::Condition) => rgb(by_theme(0xa9c77d, 0x4f7519)),
        Some(NodeKind::Action) => rgb(by_theme(0xe39ab8, 0xb03d70)),
        Some(NodeKind::Task) => rgb(by_theme(0xe5a273, 0xad5315)),
        _ => muted(),
    }
}

pub(crate) fn status_colour(status: NodeStatus) -> Color32 {
    match status {
        NodeStatus::Running => running(),
        NodeStatus::Succeeded => succeeded(),
        NodeStatus::Failed => failed(),
        NodeStatus::Halted => halted(),
    }
}

pub(crate) fn severity_colour(severity: Severity) -> Color32 {
    if severity == Severity::Error { error() } else { warning() }
}

/// Returns a background colour that text is readable on. `hue` is from 0 to 1.
pub(crate) fn fill_of_hue(hue: f32) -> Color32 {
    by_theme(Hsva::new(hue, 0.75, 0.19, 1.0), Hsva::new(hue, 0.5, 0.82, 1.0)).into()
}

/// Returns the fill of a primary button, such as a dialog's default answer.
pub(crate) fn primary_fill() -> Color32 {
    mix(panel(), accent(), by_theme(0.4, 0.3))
}

/// Returns the colour that is the fraction `share` of the way from `base` to `tint`.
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
    let mut visuals = by_theme(Visuals::dark(), Visuals::light());
    visuals.panel_fill = panel();
    visuals.window_fill = by_theme(mix(panel(), raised(), 0.4), mix(panel(), backdrop(), 0.7));
    visuals.window_stroke = Stroke::new(1.0, hovered());
    visuals.extreme_bg_color = backdrop();
    visuals.faint_bg_color = mix(panel(), raised(), 0.5);
    visuals.weak_text_color = Some(muted());
    visuals.hyperlink_color = accent();
    visuals.warn_fg_color = warning();
    visuals.error_fg_color = error();
    visuals.selection.bg_fill = mix(panel(), accent(), by_theme(0.32, 0.22));
    visuals.selection.stroke = Stroke::new(1.0, mix(accent(), strong(), 0.7));
    visuals.slider_trailing_fill = true;
    visuals.popup_shadow =
        Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(by_theme(110, 45)) };
    visuals.window_shadow = visuals.popup_shadow;
    let widgets = &mut visuals.widgets;
    for (widget, fill, border, ink) in [
        (&mut widgets.noninteractive, panel(), line(), mix(text(), muted(), 0.2)),
        (&mut widgets.inactive, raised(), Color32::TRANSPARENT, text()),
        (&mut widgets.hovered, hovered(), faint(), strong()),
        (&mut widgets.active, hovered(), accent(), strong()),
        (&mut widgets.open, hovered(), line(), text()),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.bg_stroke = Stroke::new(1.0, border);
        widget.fg_stroke.color = ink;
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    }
    widgets.inactive.bg_fill = hovered();
    visuals
}

#[test]
fn text_has_the_contrast_that_wcag_asks_in_both_themes() {
    let brightness = |colour: Color32| {
        let linear = egui::Rgba::from(colour);
        0.05 + 0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b()
    };
    for theme in [Theme::Dark, Theme::Light] {
        set(theme);
        let inks = [text, muted, accent, running, succeeded, failed, halted, error, warning, comment, value];
        use NodeKind::*;
        let kinds =
            [Composite, Decorator, Subtree, Condition, Action, Task].map(|kind| kind_colour(Some(kind)));
        for ink in inks.map(|ink| ink()).into_iter().chain(kinds) {
            for paper in [backdrop(), panel()] {
                let ratio = brightness(ink) / brightness(paper);
                assert!(ratio.max(1.0 / ratio) >= 4.5, "{ink:?} on {paper:?}");
            }
        }
    }
}
