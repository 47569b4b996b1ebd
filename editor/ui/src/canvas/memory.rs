//! Each tab's folds and camera, in a form that outlasts the editor.

use std::collections::BTreeSet;

use egui::{Pos2, Rect, Vec2};
use serde::{Deserialize, Serialize};

use super::graph::Identity;
use super::{Canvas, View};

/// In points. No tree reaches so far.
const FARTHEST: f32 = 1e8;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ViewMemory {
    toggled: BTreeSet<Identity>,
    /// The zoom and the shift, if the user chose them.
    camera: Option<(f32, [f32; 2])>,
}

impl ViewMemory {
    fn of(view: &View) -> Self {
        let shown = view.camera.to_screen(Rect::ZERO);
        Self {
            toggled: view.toggled.iter().copied().collect(),
            camera: view.camera.is_steered.then_some((shown.scaling, shown.translation.into())),
        }
    }

    fn into_view(self) -> View {
        let mut view = View::default();
        view.toggled.extend(self.toggled);
        let is_sound =
            |&(zoom, [x, y]): &(f32, [f32; 2])| zoom > 0.0 && x.abs() < FARTHEST && y.abs() < FARTHEST;
        if let Some((zoom, shift)) = self.camera.filter(is_sound) {
            view.camera.zoom(zoom, Pos2::ZERO);
            view.camera.pan(Vec2::from(shift));
        }
        view
    }
}

impl Canvas {
    /// By tab, for those that are not as they start.
    pub(crate) fn memories(&self) -> impl Iterator<Item = (String, ViewMemory)> {
        let views = self.other_views.iter().chain([(&self.tab, &self.view)]);
        views
            .map(|(tab, view)| (tab.clone(), ViewMemory::of(view)))
            .filter(|(_, memory)| *memory != ViewMemory::default())
    }

    /// Call it before the first frame.
    pub(crate) fn recall(&mut self, memories: impl IntoIterator<Item = (String, ViewMemory)>) {
        self.other_views.extend(memories.into_iter().map(|(tab, memory)| (tab, memory.into_view())));
    }
}
