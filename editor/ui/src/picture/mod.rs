//! A tree as a picture in a file.
//!
//! The canvas's own layout and painter run in an egui context that has no window. The shapes that they leave are then
//! written as SVG elements, or are turned into triangles and filled for a PNG. So a picture cannot drift from the canvas.

mod png;
mod svg;

use std::path::Path;
use std::sync::Arc;

use egui::epaint::ClippedShape;
use egui::{Context, Pos2, RawInput, Rect, Theme, Ui, Vec2};
use sortie::{Manifest, Sources};
use sortie_ide::edit::Edited;

use crate::canvas::{Folds, Still};
use crate::project::Project;
use crate::review::{ChangedFiles, Commit, changed_files};
use crate::{bidi, theme};

/// A PNG has this many pixels to a point, or fewer if it would otherwise exceed [`MAX_PIXELS`].
const PNG_SCALE: f32 = 2.0;
const MAX_PIXELS: f32 = 64e6;
/// Below this many pixels to a point, the text could not be read.
const MIN_PNG_SCALE: f32 = 0.75;

/// A tree that is laid out, in the current theme.
pub(crate) struct Picture {
    ctx: Context,
    still: Still,
    title: String,
}

impl Picture {
    /// Lays out `tree` with the given folds, and with marks for `changes`.
    pub(crate) fn new(project: &Project, tree: &str, folds: &Folds, changes: &ChangedFiles) -> Edited<Self> {
        let (ctx, mut still) = (Context::default(), None);
        ctx.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
        ctx.set_theme(theme::current());
        run(&ctx, Vec2::splat(1.0), 1.0, |ui| still = Still::new(ui.ctx(), project, tree, folds, changes));
        Ok(Self { ctx, still: still.ok_or("The tree has no nodes to draw.")?, title: tree.to_owned() })
    }

    fn shapes(&self, scale: f32) -> Vec<ClippedShape> {
        run(&self.ctx, self.still.size(), scale, |ui| bidi::scope(ui, |ui| self.still.paint(ui.painter())))
    }

    pub(crate) fn svg(&self) -> String {
        svg::document(&self.title, self.still.size(), theme::backdrop(), &self.shapes(PNG_SCALE))
    }

    pub(crate) fn png(&self) -> Edited<Vec<u8>> {
        let size = self.still.size();
        let scale = (MAX_PIXELS / (size.x * size.y)).sqrt().min(PNG_SCALE);
        if scale < MIN_PNG_SCALE {
            return Err("The tree is too large for a PNG. Fold some of it, or export an SVG.".into());
        }
        let triangles = self.ctx.tessellate(self.shapes(scale), scale);
        png::encode(size, scale, theme::backdrop(), &triangles, &self.ctx.fonts(|fonts| fonts.image()))
    }
}

/// Runs one frame on a screen of `size` points and `scale` pixels to a point, and returns what was painted.
fn run(ctx: &Context, size: Vec2, scale: f32, paint: impl FnMut(&mut Ui)) -> Vec<ClippedShape> {
    let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, size));
    let mut input = RawInput { screen_rect, max_texture_side: Some(8192), ..RawInput::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
    let mut output = ctx.run_ui(input, paint);
    let shapes = std::mem::take(&mut output.shapes);
    output.drop_without_applying_deltas();
    shapes
}

/// Draws `tree` as the canvas does, for `sortie graph --svg`. With a `tree_folder`, it marks what has changed there
/// since the last git commit.
///
/// # Errors
/// If the tree has no nodes, or the folder has no commit.
pub fn tree_as_svg(
    manifest: Manifest,
    sources: Sources,
    tree: &str,
    is_dark: bool,
    tree_folder: Option<&Path>,
) -> Result<String, String> {
    theme::set(Theme::from_dark_mode(is_dark));
    let commit = tree_folder.map(|folder| Commit::last(folder, None)).transpose()?;
    let (own, built_in): (Vec<_>, Vec<_>) = sources.into_iter().partition(|source| source.path().is_some());
    let folder = (tree_folder.unwrap_or(Path::new("")).to_owned(), own.into_iter().collect());
    let project = Project::new(manifest, built_in.into_iter().collect(), Some(folder));
    let changes = changed_files(&project, commit.as_deref());
    Picture::new(&project, tree, &Folds::default(), &changes)
        .map(|picture| picture.svg())
        .map_err(|refusal| refusal.0)
}
