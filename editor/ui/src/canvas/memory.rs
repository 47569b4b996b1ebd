//! Saves and restores each tab's folds and camera between runs of the editor.

use std::collections::BTreeSet;

use egui::{Pos2, Rect, Vec2};
use serde::{Deserialize, Serialize};

use super::graph::Identity;
use super::{Canvas, TabView};

/// A stored pan larger than this many points is invalid, because no tree is so large.
const MAX_PAN: f32 = 1e8;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ViewMemory {
    toggled: BTreeSet<Identity>,
    /// The zoom and the pan, if the user chose them.
    camera: Option<(f32, [f32; 2])>,
}

impl ViewMemory {
    fn of(view: &TabView) -> Self {
        let shown = view.camera.to_screen(Rect::ZERO);
        Self {
            toggled: view.toggled.iter().copied().collect(),
            camera: view.camera.is_manual.then_some((shown.scaling, shown.translation.into())),
        }
    }

    fn into_view(self) -> TabView {
        let mut view = TabView { has_opened: true, ..TabView::default() };
        view.toggled.extend(self.toggled);
        let is_valid =
            |&(zoom, [x, y]): &(f32, [f32; 2])| zoom > 0.0 && x.abs() < MAX_PAN && y.abs() < MAX_PAN;
        if let Some((zoom, shift)) = self.camera.filter(is_valid) {
            view.camera.zoom(zoom, Pos2::ZERO);
            view.camera.pan(Vec2::from(shift));
        }
        view
    }
}

impl Canvas {
    /// Returns the state to store for each tab whose folds or camera differ from the default.
    pub(crate) fn memories(&self) -> impl Iterator<Item = (String, ViewMemory)> {
        let views = self.other_views.iter().chain([(&self.tab, &self.view)]);
        views
            .map(|(tab, view)| (tab.clone(), ViewMemory::of(view)))
            .filter(|(_, memory)| *memory != ViewMemory::default())
    }

    /// Restores the stored state of each tab. Call this before the first frame.
    pub(crate) fn recall(&mut self, memories: impl IntoIterator<Item = (String, ViewMemory)>) {
        self.other_views.extend(memories.into_iter().map(|(tab, memory)| (tab, memory.into_view())));
    }
}
