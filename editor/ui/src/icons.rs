//! Small pictures, drawn from lines so that they need no font and stay sharp at any zoom.

use egui::{
    Button, Color32, Painter, Pos2, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, accesskit::Role,
    vec2,
};
use sortie::NodeKind;

use crate::theme;

/// Points from -1 to 1, with y downwards.
type Polyline = &'static [[f32; 2]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Icon {
    lines: &'static [Polyline],
    /// Convex shapes to fill.
    solids: &'static [Polyline],
    is_mirrored: bool,
}

const fn lines(lines: &'static [Polyline]) -> Icon {
    Icon { lines, solids: &[], is_mirrored: false }
}

const fn solids(solids: &'static [Polyline]) -> Icon {
    Icon { lines: &[], solids, is_mirrored: false }
}

impl Icon {
    const SEQUENCE: Self = lines(&[&[[0.0, -0.9], [0.0, 0.9]], &[[-0.65, 0.25], [0.0, 0.9], [0.65, 0.25]]]);
    const FALLBACK: Self = lines(&[
        &[
            [-0.5, -0.45],
            [-0.35, -0.8],
            [0.0, -0.92],
            [0.38, -0.8],
            [0.52, -0.45],
            [0.35, -0.12],
            [0.0, 0.1],
            [0.0, 0.4],
        ],
        &[[0.0, 0.68], [0.0, 0.98]],
    ]);
    /// A reactive composite has the icon of its plain version, beside an arrow that goes back to the top.
    const REACTIVE_SEQUENCE: Self = lines(&[
        &[[0.55, -0.9], [0.55, 0.9]],
        &[[0.1, 0.4], [0.55, 0.9], [1.0, 0.4]],
        Self::LOOP_ARROW[0],
        Self::LOOP_ARROW[1],
    ]);
    const REACTIVE_FALLBACK: Self = lines(&[
        &[
            [0.15, -0.5],
            [0.28, -0.82],
            [0.6, -0.92],
            [0.95, -0.8],
            [1.05, -0.45],
            [0.9, -0.12],
            [0.6, 0.1],
            [0.6, 0.4],
        ],
        &[[0.6, 0.68], [0.6, 0.98]],
        Self::LOOP_ARROW[0],
        Self::LOOP_ARROW[1],
    ]);
    const LOOP_ARROW: [Polyline; 2] = [
        &[[-0.2, 0.9], [-0.55, 0.8], [-0.7, 0.45], [-0.7, -0.85]],
        &[[-1.15, -0.35], [-0.7, -0.85], [-0.25, -0.35]],
    ];
    const BARS: Self =
        lines(&[&[[-0.85, -0.6], [0.2, -0.6]], &[[-0.85, 0.0], [0.9, 0.0]], &[[-0.85, 0.6], [-0.3, 0.6]]]);
    const SERVICE: Self = lines(&[
        &[[-0.85, -0.45], [-0.35, -0.45]],
        &[[0.25, -0.45], [0.85, -0.45]],
        &[[-0.85, 0.45], [0.85, 0.45]],
    ]);
    const FINALLY: Self = lines(&[
        &[[0.0, -0.9], [0.0, 0.4]],
        &[[-0.55, -0.15], [0.0, 0.4], [0.55, -0.15]],
        &[[-0.75, 0.9], [0.75, 0.9]],
    ]);
    const SWITCH: Self =
        lines(&[&[[-0.95, 0.0], [-0.4, 0.0], [0.35, -0.6], [0.95, -0.6]], &[[0.35, 0.6], [0.95, 0.6]]]);
    pub(crate) const DOT: Self = solids(&[&[[0.0, -0.55], [0.55, 0.0], [0.0, 0.55], [-0.55, 0.0]]]);
    pub(crate) const SKIPPED: Self = Self::CHEVRONS;
    const PARALLEL: Self =
        lines(&[&[[-0.85, -0.6], [0.85, -0.6]], &[[-0.85, 0.0], [0.85, 0.0]], &[[-0.85, 0.6], [0.85, 0.6]]]);
    const FORK: Self = lines(&[&[[-0.9, 0.0], [-0.1, 0.0], [0.85, -0.7]], &[[-0.1, 0.0], [0.85, 0.7]]]);
    const DIAMOND: Self = lines(&[&[[0.0, -0.8], [0.8, 0.0], [0.0, 0.8], [-0.8, 0.0], [0.0, -0.8]]]);
    const BRANCH: Self = lines(&[&[[-0.7, -0.9], [-0.7, 0.65], [0.8, 0.65]], &[[-0.7, -0.15], [0.8, -0.15]]]);
    const EYE: Self = Self {
        lines: &[&[
            [-1.0, 0.0],
            [-0.5, -0.5],
            [0.0, -0.65],
            [0.5, -0.5],
            [1.0, 0.0],
            [0.5, 0.5],
            [0.0, 0.65],
            [-0.5, 0.5],
            [-1.0, 0.0],
        ]],
        solids: &[&[[0.0, -0.32], [0.32, 0.0], [0.0, 0.32], [-0.32, 0.0]]],
        is_mirrored: false,
    };
    const BOLT: Self = lines(&[&[[0.35, -0.95], [-0.5, 0.1], [0.5, -0.1], [-0.35, 0.95]]]);
    const CHEVRONS: Self =
        lines(&[&[[-0.75, -0.7], [-0.1, 0.0], [-0.75, 0.7]], &[[0.1, -0.7], [0.75, 0.0], [0.1, 0.7]]]);
    pub(crate) const ALERT: Self = lines(&[&[[0.0, -0.9], [0.0, 0.25]], &[[0.0, 0.58], [0.0, 0.95]]]);
    pub(crate) const PLAY: Self = solids(&[&[[-0.6, -0.85], [0.9, 0.0], [-0.6, 0.85]]]);
    pub(crate) const STOP: Self = solids(&[&[[-0.7, -0.7], [0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]]]);
    pub(crate) const PAUSE: Self = solids(&[
        &[[-0.7, -0.85], [-0.2, -0.85], [-0.2, 0.85], [-0.7, 0.85]],
        &[[0.2, -0.85], [0.7, -0.85], [0.7, 0.85], [0.2, 0.85]],
    ]);
    pub(crate) const STEP: Self = solids(&[
        &[[-0.75, -0.75], [0.35, 0.0], [-0.75, 0.75]],
        &[[0.4, -0.75], [0.75, -0.75], [0.75, 0.75], [0.4, 0.75]],
    ]);
    pub(crate) const SKIP: Self =
        solids(&[&[[-0.9, -0.75], [0.1, 0.0], [-0.9, 0.75]], &[[0.0, -0.75], [1.0, 0.0], [0.0, 0.75]]]);
    pub(crate) const NEXT: Self = lines(&[&[[-0.3, -0.7], [0.4, 0.0], [-0.3, 0.7]]]);
    pub(crate) const TICK: Self = lines(&[&[[-0.85, 0.05], [-0.25, 0.65], [0.85, -0.65]]]);
    pub(crate) const CROSS: Self = lines(&[&[[-0.7, -0.7], [0.7, 0.7]], &[[-0.7, 0.7], [0.7, -0.7]]]);
    pub(crate) const PLUS: Self = lines(&[&[[-0.8, 0.0], [0.8, 0.0]], &[[0.0, -0.8], [0.0, 0.8]]]);
    pub(crate) const MINUS: Self = lines(&[&[[-0.8, 0.0], [0.8, 0.0]]]);
    pub(crate) const MORE: Self = lines(&[&[[-0.7, -0.3], [0.0, 0.4], [0.7, -0.3]]]);
    pub(crate) const UNDO: Self = lines(&[
        &[[-0.35, -0.9], [-0.9, -0.35], [-0.35, 0.2]],
        &[[-0.9, -0.35], [0.3, -0.35], [0.75, -0.15], [0.9, 0.25], [0.75, 0.65], [0.3, 0.85], [-0.1, 0.85]],
    ]);
    pub(crate) const REDO: Self = lines(&[
        &[[0.35, -0.9], [0.9, -0.35], [0.35, 0.2]],
        &[
            [0.9, -0.35],
            [-0.3, -0.35],
            [-0.75, -0.15],
            [-0.9, 0.25],
            [-0.75, 0.65],
            [-0.3, 0.85],
            [0.1, 0.85],
        ],
    ]);
    pub(crate) const PAGE: Self =
        lines(&[&[[-0.65, -0.9], [0.2, -0.9], [0.65, -0.4], [0.65, 0.9], [-0.65, 0.9], [-0.65, -0.9]]]);

    pub(crate) const PENCIL: Self =
        lines(&[&[[-0.85, 0.85], [-0.7, 0.2], [0.4, -0.9], [0.9, -0.4], [-0.2, 0.7], [-0.85, 0.85]]]);
    pub(crate) const UP_AND_DOWN: Self = lines(&[
        &[[0.0, -0.95], [0.0, 0.95]],
        &[[-0.5, -0.45], [0.0, -0.95], [0.5, -0.45]],
        &[[-0.5, 0.45], [0.0, 0.95], [0.5, 0.45]],
    ]);
    const BOX: Polyline = &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9], [-0.9, -0.9]];
    const DECORATORS: &[(&str, Self)] = &[
        ("Case", lines(&[&[[-0.8, -0.35], [0.8, -0.35]], &[[-0.8, 0.35], [0.8, 0.35]]])),
        ("Claim", lines(&[&[[-0.6, 0.95], [-0.6, -0.9], [0.8, -0.4], [-0.6, 0.1]]])),
        ("Cooldown", lines(&[&[[-0.65, -0.9], [0.65, -0.9], [-0.65, 0.9], [0.65, 0.9], [-0.65, -0.9]]])),
        (
            "Every",
            lines(&[&[
                [-1.0, 0.6],
                [-0.6, 0.6],
                [-0.6, -0.6],
                [0.0, -0.6],
                [0.0, 0.6],
                [0.6, 0.6],
                [0.6, -0.6],
                [1.0, -0.6],
            ]]),
        ),
        (
            "ForEach",
            lines(&[
                &[[-0.4, -0.85], [-0.85, -0.85], [-0.85, 0.85], [-0.4, 0.85]],
                &[[0.4, -0.85], [0.85, -0.85], [0.85, 0.85], [0.4, 0.85]],
                &[[-0.2, 0.0], [0.2, 0.0]],
            ]),
        ),
        (
            "ForceFailure",
            lines(&[Self::BOX, &[[-0.45, -0.45], [0.45, 0.45]], &[[-0.45, 0.45], [0.45, -0.45]]]),
        ),
        ("ForceSuccess", lines(&[Self::BOX, &[[-0.5, 0.0], [-0.15, 0.4], [0.5, -0.4]]])),
        ("Invert", lines(&[&[[-0.85, -0.3], [0.8, -0.3], [0.8, 0.55]]])),
        (
            "On",
            lines(&[&[
                [-0.95, -0.65],
                [0.95, -0.65],
                [0.95, 0.65],
                [-0.95, 0.65],
                [-0.95, -0.65],
                [0.0, 0.15],
                [0.95, -0.65],
            ]]),
        ),
        ("Once", lines(&[&[[-0.45, -0.5], [0.1, -0.9], [0.1, 0.9]], &[[-0.45, 0.9], [0.6, 0.9]]])),
        (
            "Repeat",
            lines(&[
                &[[-0.85, 0.1], [-0.85, -0.5], [0.85, -0.5], [0.4, -0.95]],
                &[[0.85, -0.1], [0.85, 0.5], [-0.85, 0.5], [-0.4, 0.95]],
            ]),
        ),
        (
            "Retry",
            lines(&[
                &[
                    [0.75, 0.32],
                    [0.43, 0.72],
                    [-0.07, 0.85],
                    [-0.54, 0.64],
                    [-0.79, 0.19],
                    [-0.71, -0.32],
                    [-0.34, -0.68],
                    [0.17, -0.73],
                    [0.61, -0.46],
                ],
                &[[0.7, -1.0], [0.7, -0.35], [0.05, -0.35]],
            ]),
        ),
        (
            "RunLimit",
            lines(&[
                &[[-0.9, 0.0], [0.4, 0.0]],
                &[[-0.1, -0.5], [0.4, 0.0], [-0.1, 0.5]],
                &[[0.85, -0.8], [0.85, 0.8]],
            ]),
        ),
        (
            "Scored",
            lines(&[
                &[[-0.65, 0.85], [-0.65, 0.25]],
                &[[0.0, 0.85], [0.0, -0.3]],
                &[[0.65, 0.85], [0.65, -0.85]],
            ]),
        ),
        (
            "Timeout",
            lines(&[
                &[
                    [0.9, 0.0],
                    [0.78, 0.45],
                    [0.45, 0.78],
                    [0.0, 0.9],
                    [-0.45, 0.78],
                    [-0.78, 0.45],
                    [-0.9, 0.0],
                    [-0.78, -0.45],
                    [-0.45, -0.78],
                    [0.0, -0.9],
                    [0.45, -0.78],
                    [0.78, -0.45],
                    [0.9, 0.0],
                ],
                &[[0.0, -0.55], [0.0, 0.0], [0.4, 0.25]],
            ]),
        ),
        (
            "Weighted",
            lines(&[
                &[[-0.45, -0.35], [0.45, -0.35], [0.85, 0.85], [-0.85, 0.85], [-0.45, -0.35]],
                &[[0.0, -0.35], [0.0, -0.9]],
            ]),
        ),
        (
            "While",
            lines(&[&[
                [0.0, -0.95],
                [0.75, -0.65],
                [0.65, 0.35],
                [0.0, 0.95],
                [-0.65, 0.35],
                [-0.75, -0.65],
                [0.0, -0.95],
            ]]),
        ),
    ];

    /// Returns a node's icon. Leaves have an icon for each kind, and other nodes have one for each built-in type.
    pub(crate) fn of_node(kind: Option<NodeKind>, type_name: &str) -> Self {
        match kind {
            Some(NodeKind::Composite) if type_name == "ReactiveSequence" => Self::REACTIVE_SEQUENCE,
            Some(NodeKind::Composite) if type_name == "ReactiveFallback" => Self::REACTIVE_FALLBACK,
            Some(NodeKind::Composite) if type_name == "Best" => Self::BARS,
            Some(NodeKind::Composite) if type_name == "Service" => Self::SERVICE,
            Some(NodeKind::Composite) if type_name == "Finally" => Self::FINALLY,
            Some(NodeKind::Composite) if type_name == "Switch" => Self::SWITCH,
            Some(NodeKind::Composite) if type_name.ends_with("Sequence") => Self::SEQUENCE,
            Some(NodeKind::Composite) if type_name.ends_with("Fallback") => Self::FALLBACK,
            Some(NodeKind::Composite) if matches!(type_name, "Parallel" | "Race") => Self::PARALLEL,
            Some(NodeKind::Composite) => Self::FORK,
            Some(NodeKind::Decorator) => Self::DECORATORS
                .iter()
                .find(|(name, _)| *name == type_name)
                .map_or(Self::DIAMOND, |(_, icon)| *icon),
            Some(NodeKind::Subtree) => Self::BRANCH,
            Some(NodeKind::Condition) => Self::EYE,
            Some(NodeKind::Action) => Self::BOLT,
            Some(NodeKind::Task) => Self::CHEVRONS,
            _ => Self::ALERT,
        }
    }

    /// Returns the icon flipped from left to right.
    pub(crate) fn mirrored(self) -> Self {
        Self { is_mirrored: !self.is_mirrored, ..self }
    }

    pub(crate) fn paint(self, painter: &Painter, centre: Pos2, radius: f32, colour: Color32) {
        let place = |line: Polyline| {
            let scale = vec2(if self.is_mirrored { -radius } else { radius }, radius);
            let mut points: Vec<Pos2> =
                line.iter().map(|&point| centre + Vec2::from(point) * scale).collect();
            // egui wants a shape's points clockwise.
            if self.is_mirrored {
                points.reverse();
            }
            points
        };
        for line in self.lines {
            painter.line(place(line), Stroke::new((radius * 0.27).max(1.2), colour));
        }
        for solid in self.solids {
            painter.add(Shape::convex_polygon(place(solid), colour, Stroke::NONE));
        }
    }

    /// Shows the icon as a widget.
    pub(crate) fn show(self, ui: &mut Ui, colour: Color32) {
        let (rect, _) = ui.allocate_exact_size(vec2(14.0, 16.0), Sense::hover());
        self.paint(ui.painter(), rect.center(), 6.0, colour);
    }

    /// Shows a button with no frame. `name` is its tooltip and its name for screen readers.
    pub(crate) fn button(self, ui: &mut Ui, name: &str) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(20.0, 21.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
        let is_lit = response.hovered() || response.has_focus();
        if is_lit {
            ui.painter().rect_filled(rect, 4, theme::hovered());
        }
        self.paint(ui.painter(), rect.center(), 5.5, if is_lit { theme::text() } else { theme::muted() });
        response.on_hover_text(name)
    }

    /// Shows a button with a frame and no tooltip. `name` is its name for screen readers.
    pub(crate) fn framed_button(self, ui: &mut Ui, name: &str) -> Response {
        let response = ui.add(Button::new("").min_size(vec2(24.0, ui.spacing().interact_size.y)));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
        self.paint(ui.painter(), response.rect.center(), 6.0, ui.style().interact(&response).text_color());
        response
    }
}

/// Shows a coloured dot, to go before a line of text.
pub(crate) fn dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 15.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 3.5, colour);
}

#[test]
fn reactive_composites_have_icons_of_their_own() {
    let icons = ["Sequence", "ReactiveSequence", "Fallback", "ReactiveFallback"]
        .map(|name| Icon::of_node(Some(NodeKind::Composite), name));
    assert!((1..icons.len()).all(|index| !icons[..index].contains(&icons[index])));
}

#[test]
fn each_built_in_decorator_has_an_icon_of_its_own() {
    let (manifest, mut seen) = (sortie::Manifest::default(), vec![Icon::DIAMOND]);
    for node in manifest.vocabulary().nodes().filter(|node| node.kind == NodeKind::Decorator) {
        let icon = Icon::of_node(Some(node.kind), &node.name);
        assert!(!seen.contains(&icon), "{}", node.name);
        seen.push(icon);
    }
    assert!(seen.len() > 10);
}
