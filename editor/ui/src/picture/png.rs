//! Fills egui's triangles without a graphics card, and encodes the result as PNG.
//!
//! egui smooths edges with thin triangles that fade out, so one sample at each pixel's centre is enough.

use egui::epaint::{ClippedPrimitive, Primitive, Vertex};
use egui::{Color32, ColorImage, Vec2};
use sortie_ide::edit::{Edited, Refusal};

/// Corners are rounded to this fraction of a pixel. With whole numbers, a pixel on an edge that two triangles share
/// belongs to exactly one of them.
const SUBPIXELS: i64 = 256;

struct Raster {
    size: [usize; 2],
    /// Pixels to a point.
    scale: f32,
    pixels: Vec<[u8; 3]>,
}

/// Draws `primitives` on a picture of `size` points. `atlas` is the font texture, which is the only one that they use.
pub(super) fn encode(
    size: Vec2,
    scale: f32,
    background: Color32,
    primitives: &[ClippedPrimitive],
    atlas: &ColorImage,
) -> Edited<Vec<u8>> {
    let [width, height] = [size.x, size.y].map(|side| (side * scale).ceil() as usize);
    let pixels = vec![[background.r(), background.g(), background.b()]; width * height];
    let mut raster = Raster { size: [width, height], scale, pixels };
    for clipped in primitives {
        let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
        mesh.triangles()
            .for_each(|corners| raster.fill(corners.map(|index| mesh.vertices[index as usize]), atlas));
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::Up);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(raster.pixels.as_flattened())?;
        writer.finish()
    });
    written.map(|()| file).map_err(|cause| Refusal(format!("Could not make the PNG: {cause}.")))
}

impl Raster {
    fn fill(&mut self, corners: [Vertex; 3], atlas: &ColorImage) {
        let fixed = |part: f32| (f64::from(part) * f64::from(self.scale) * SUBPIXELS as f64).round() as i64;
        let points = corners.map(|corner| [fixed(corner.pos.x), fixed(corner.pos.y)]);
        let [a, b, c] = points;
        let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        if area == 0 {
            return;
        }
        // Each edge is a linear function of a point. It is zero on the edge, and `area.abs()` at the opposite corner.
        let edges = [(b, c), (c, a), (a, b)].map(|(from, to)| {
            let (per_x, per_y) = ((from[1] - to[1]) * area.signum(), (to[0] - from[0]) * area.signum());
            [per_x, per_y, -per_x * from[0] - per_y * from[1]]
        });
        let least = edges.map(|[per_x, per_y, _]| i64::from((per_x, per_y) < (0, 0)));
        let [columns, rows] = [0, 1].map(|axis| {
            let pixel =
                |point: [i64; 2]| (point[axis] / SUBPIXELS).clamp(0, self.size[axis] as i64 - 1) as usize;
            pixel(a).min(pixel(b)).min(pixel(c))..=pixel(a).max(pixel(b)).max(pixel(c))
        });
        let is_flat =
            corners.iter().all(|corner| (corner.color, corner.uv) == (corners[0].color, corners[0].uv));
        let flat = is_flat.then(|| shade(&corners, [1.0, 0.0, 0.0], atlas));
        let centre = |pixel: usize| pixel as i64 * SUBPIXELS + SUBPIXELS / 2;
        for row in rows {
            let mut at = edges
                .map(|[per_x, per_y, rest]| per_x * centre(*columns.start()) + per_y * centre(row) + rest);
            for pixel in &mut self.pixels[row * self.size[0]..][columns.clone()] {
                if at[0] >= least[0] && at[1] >= least[1] && at[2] >= least[2] {
                    let weights = || at.map(|part| part as f32 / area.abs() as f32);
                    let colour = flat.unwrap_or_else(|| shade(&corners, weights(), atlas));
                    let [red, green, blue, _] =
                        Color32::from_rgb(pixel[0], pixel[1], pixel[2]).blend(colour).to_array();
                    *pixel = [red, green, blue];
                }
                at = [
                    at[0] + edges[0][0] * SUBPIXELS,
                    at[1] + edges[1][0] * SUBPIXELS,
                    at[2] + edges[2][0] * SUBPIXELS,
                ];
            }
        }
    }
}

/// Returns the colour at the point of a triangle where its corners have these weights.
fn shade([a, b, c]: &[Vertex; 3], weights: [f32; 3], atlas: &ColorImage) -> Color32 {
    let mix = |of_a: f32, of_b: f32, of_c: f32| of_a * weights[0] + of_b * weights[1] + of_c * weights[2];
    let texel = |share: f32, side: usize| ((share * side as f32) as usize).min(side - 1);
    let at = (
        texel(mix(a.uv.x, b.uv.x, c.uv.x), atlas.width()),
        texel(mix(a.uv.y, b.uv.y, c.uv.y), atlas.height()),
    );
    let channel =
        |index: usize| mix(a.color[index].into(), b.color[index].into(), c.color[index].into()).round() as u8;
    Color32::from_rgba_premultiplied(channel(0), channel(1), channel(2), channel(3)) * atlas[at]
}
