//! Offers "Try a range" on a number, and hands the number to the Compare pane.

use egui::{Context, Id, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use sortie::{Bounds, SettingType};
use sortie_ide::edit::{Change, Key};
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::entries;
use sortie_sim::Knob;

use super::form::{Form, Given, Slot};
use crate::compare::{NumberInfo, are_ranges_offered, ask_for_range};
use crate::session::Session;
use crate::theme;

const TRY: &str = "Try a range";

/// A number for which the user has asked for a range.
pub(super) struct RangeRequest {
    /// The path to the number from the selected node, or from the file if no node is selected.
    keys: Vec<Key>,
    info: NumberInfo,
}

impl Form<'_> {
    /// Gives a number's widget a context menu, and a small button at its left end that shows on hover.
    pub(super) fn offer_range(&mut self, ui: &Ui, slot: &Slot, value: Given, number: &Response) {
        if !are_ranges_offered(ui.ctx()) || number.has_focus() {
            return;
        }
        number.context_menu(|ui| self.range_item_ui(ui, slot, value));
        let rect = Rect::from_min_size(number.rect.min, vec2(16.0, number.rect.height()));
        // The button takes no focus, so Tab goes from number to number. The keyboard uses the row's menu.
        let button = ui.interact(rect, number.id.with(TRY), Sense::CLICK);
        button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{TRY} for {}", slot.name)));
        if ui.rect_contains_pointer(number.rect) && !number.dragged() {
            let fill = if button.hovered() { theme::hovered() } else { theme::raised() };
            ui.painter().rect_filled(rect.shrink(1.0), 3, fill);
            let curve =
                [(-5.0, 4.0), (-2.0, -3.0), (1.0, -4.0), (5.0, 2.0)].map(|(x, y)| rect.center() + vec2(x, y));
            ui.painter().line(curve.to_vec(), Stroke::new(1.4, theme::accent()));
        }
        let button = button.on_hover_text(TRY);
        if button.clicked() {
            self.request_range(slot, value, button.id);
        }
    }

    /// Shows the menu item, if `value` is a number.
    pub(super) fn range_item_ui(&mut self, ui: &mut Ui, slot: &Slot, value: Given) {
        if are_ranges_offered(ui.ctx()) && matches!(value.expr.kind, ExprKind::Number(_)) {
            let item = ui.button(TRY);
            if item.clicked() {
                self.request_range(slot, value, item.id);
            }
        }
    }

    fn request_range(&mut self, slot: &Slot, value: Given, widget: Id) {
        // Only a number that is written in the file can be changed, so a default is written first.
        if !std::ptr::eq(value.text, self.tree.source.text()) {
            self.change(slot, Change::Ensure(value.ron().to_owned()), widget);
        }
        let info = NumberInfo { name: slot.name.clone(), bounds: bounds_of(slot) };
        self.range = Some(RangeRequest { keys: slot.keys.clone(), info });
    }
}

impl RangeRequest {
    /// Hands the number to the Compare pane. Call this after the frame's edits, which may have written it.
    pub(super) fn send(self, ctx: &Context, session: &Session) {
        let project = &session.project;
        let Some(file) = project.resolved().get(&project.resolved_name(&session.selection().tree)) else {
            return;
        };
        let holder =
            session.node().map(|(_, node)| node.expr).or(file.syntax().ok().map(|syntax| &syntax.root));
        let number = holder.and_then(|holder| self.keys.iter().try_fold(holder, part));
        if let Some(knob) = number.and_then(|number| Knob::at(file, number.span)) {
            ask_for_range(ctx, knob, self.info);
        }
    }
}

fn part<'e>(holder: &'e Expr, key: &Key) -> Option<&'e Expr> {
    match (&holder.kind, key) {
        (ExprKind::Call(call), Key::Field(name)) => match call.args.as_slice() {
            // Some nodes may be written without the name of their one setting.
            [only] if only.name.is_none() => Some(&only.value),
            _ => call.field(name),
        },
        (ExprKind::Call(call), Key::Index(index)) => call.args.get(*index).map(|arg| &arg.value),
        (ExprKind::List(items), Key::Index(index)) => items.get(*index),
        (_, Key::Entry(name)) => entries(Some(holder)).find(|(key, ..)| key == name).map(|(.., value)| value),
        _ => None,
    }
}

/// Returns the slot's bounds, narrowed by those of its type.
fn bounds_of(slot: &Slot) -> Bounds {
    let mut bounds = slot.bounds;
    if let Some(takes @ (SettingType::Whole { .. } | SettingType::Count(_))) = slot.takes_some() {
        let (least, most, _) = super::number::range_of(takes, bounds);
        bounds.min = Some(bounds.min.map_or(least, |min| min.max(least)));
        bounds.max = Some(bounds.max.map_or(most, |max| max.min(most)));
        bounds.whole = true;
    }
    bounds
}
