//! A canvas that becomes a picture.

use super::{Canvas, Color, Drawing, solids};
use s2api::glam::{DVec2, DVec3};
use s2api::{Geometry, GeometryView, IntoVec3, Pose};
use std::io::{self, Write};

/// The longer side of the picture, and its margin, in pixels.
const SIDE: f64 = 1000.0;
const MARGIN: f64 = 20.0;

/// Draws without perspective, into an SVG that fits all that is drawn.
///
/// Triangles are shaded, and painted from the farthest, so where two cross, one covers the other.
/// Lines lie over them all. A half-space is behind all else, and reaches as far as that does.
///
/// ```
/// use s2api::prelude::*;
/// use s2debug::{DebugRenderer, Svg};
///
/// let mut universe = Universe::new();
/// universe.add(Object::dynamic(Shape::cube(1.0)))?;
///
/// let mut svg = Svg::new([1.0, 1.0, 2.0], universe.up());
/// DebugRenderer::new().draw(&universe, &mut svg);
/// svg.write(std::io::stdout())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Svg {
    /// Rightward, upward and toward the eye.
    axes: [DVec3; 3],
    drawing: Drawing,
    /// A point, the normal and the colour of each.
    planes: Vec<(DVec3, DVec3, Color)>,
}

impl Svg {
    /// A view from the direction `from`, with `up` as near to upward as it can be. In place of a
    /// direction that is none, it takes Z.
    pub fn new(from: impl IntoVec3, up: impl IntoVec3) -> Self {
        let back = from.into_vec3().normalize_or(DVec3::Z);
        let right = up.into_vec3().cross(back).try_normalize();
        let right = right.unwrap_or_else(|| back.any_orthonormal_vector());
        Self { axes: [right, back.cross(right), back], drawing: Drawing::new(), planes: Vec::new() }
    }

    /// Writes the picture to `out`, which should be buffered.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let Drawing { lines, triangles } = &self.drawing;
        let first = self.drawing.points().next().unwrap_or_default();
        let seen = |point: DVec3| {
            DVec2::new((point - first).dot(self.axes[0]), -(point - first).dot(self.axes[1]))
        };
        let [min, max] = [DVec2::min, DVec2::max]
            .map(|it| self.drawing.points().map(seen).fold(DVec2::ZERO, it));
        let scale = (SIDE - 2.0 * MARGIN) / (max - min).max_element().max(1e-12);
        let [width, height] = ((max - min) * scale + 2.0 * MARGIN).round().to_array();
        let listed = |points: &[DVec3]| {
            let pixels = points.iter().map(|&point| (seen(point) - min) * scale + MARGIN);
            pixels.map(|it| format!("{:.1},{:.1}", it.x, it.y)).collect::<Vec<_>>().join(" ")
        };

        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round">"#
        )?;
        writeln!(out, r##"<rect width="100%" height="100%" fill="#f4f7fb"/>"##)?;
        let reach = 1.5 * (max - min).length();
        for &(origin, normal, color) in &self.planes {
            let centre = first - (first - origin).project_onto_normalized(normal);
            let (a, b) = normal.any_orthonormal_pair();
            let corners = listed(&[a + b, b - a, -a - b, a - b].map(|it| centre + reach * it));
            let (fill, opacity) = paint(color, 1.0);
            writeln!(
                out,
                r#"<polygon points="{corners}" fill="{fill}" stroke="{fill}" stroke-width="2" opacity="{opacity:.2}"/>"#
            )?;
        }
        let depth = |corners: &[DVec3; 3]| corners.iter().sum::<DVec3>().dot(self.axes[2]);
        let mut sorted: Vec<_> = triangles.iter().collect();
        sorted.sort_by(|a, b| depth(&a.0).total_cmp(&depth(&b.0)));
        for (corners, color) in sorted {
            let (points, (fill, opacity)) = (listed(corners), paint(*color, self.light(corners)));
            // A hairline closes the seams between opaque neighbours.
            let finish = match color[3] {
                255 => format!(r#"stroke="{fill}" stroke-width="0.6""#),
                _ => format!(r#"opacity="{opacity:.2}""#),
            };
            writeln!(out, r#"<polygon points="{points}" fill="{fill}" {finish}/>"#)?;
        }
        for (ends, color) in lines {
            let (points, (stroke, opacity)) = (listed(ends), paint(*color, 1.0));
            writeln!(
                out,
                r#"<polyline points="{points}" stroke="{stroke}" stroke-width="1.5" opacity="{opacity:.2}"/>"#
            )?;
        }
        writeln!(out, "</svg>")
    }

    fn normal([a, b, c]: &[DVec3; 3]) -> DVec3 {
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// From a lamp over the viewer's left shoulder.
    fn light(&self, corners: &[DVec3; 3]) -> f64 {
        let ([right, up, back], normal) = (self.axes, Self::normal(corners));
        let facing = normal * normal.dot(back).signum();
        0.7 + 0.3 * facing.dot((0.8 * up - 0.4 * right + 0.5 * back).normalize())
    }
}

fn paint([red, green, blue, opacity]: Color, light: f64) -> (String, f64) {
    let [red, green, blue] = [red, green, blue].map(|it| (f64::from(it) * light) as u8);
    (format!("#{red:02x}{green:02x}{blue:02x}"), f64::from(opacity) / 255.0)
}

impl Canvas for Svg {
    fn line(&mut self, from: DVec3, to: DVec3, color: Color) {
        if from.is_finite() && to.is_finite() {
            self.drawing.line(from, to, color);
        }
    }

    fn triangle(&mut self, corners: [DVec3; 3], color: Color) {
        if corners.iter().all(|corner| corner.is_finite()) {
            self.drawing.triangle(corners, color);
        }
    }

    fn geometry(&mut self, geometry: &Geometry, pose: Pose, color: Color) {
        let is_open = match geometry.view() {
            GeometryView::HalfSpace { normal } => {
                let plane = (pose.position, pose.rotation * normal, color);
                return self.planes.extend(pose.is_finite().then_some(plane));
            }
            view => matches!(view, GeometryView::Mesh { .. } | GeometryView::HeightField { .. }),
        };
        solids::triangles(geometry, pose, &mut |corners| {
            if is_open || Self::normal(&corners).dot(self.axes[2]) > 0.0 {
                self.triangle(corners, color);
            }
        });
    }
}
