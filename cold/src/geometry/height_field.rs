//! Height fields: meshes whose triangles follow from a grid.

use super::convex::farthest;
use super::fans::{runs_back, starting_at};
use crate::Aabb;
use crate::bvh::StaticBvh;
use glam::DVec3;
use std::ops::Range;

/// Cells along each side of a tile. A tree over single triangles would dwarf the heights.
const TILE: usize = 4;

pub(crate) struct HeightField {
    pub heights: Vec<f64>,
    pub columns: usize,
    pub rows: usize,
    pub size: [f64; 2],
    pub bounds: Aabb,
    pub outer_radius: f64,
    /// A tree over square tiles of cells, for casts and nearest points.
    pub tiles: StaticBvh,
    /// The distance between samples along X and Z.
    spacing: [f64; 2],
}

impl HeightField {
    pub(super) fn new(heights: Vec<f64>, columns: usize, rows: usize, size: [f64; 2]) -> Self {
        let spacing = [size[0] / (columns - 1) as f64, size[1] / (rows - 1) as f64];
        let (bounds, tiles) = (Aabb::EMPTY, StaticBvh::build(&[]));
        let grid = Self { heights, columns, rows, size, bounds, outer_radius: 0.0, tiles, spacing };
        let tile_count = (columns - 1).div_ceil(TILE) * (rows - 1).div_ceil(TILE);
        let boxes: Vec<Aabb> = (0..tile_count as u32)
            .map(|tile| Aabb::from_points(grid.tile(tile).flat_map(|index| grid.triangle(index))))
            .collect();
        Self {
            bounds: Aabb::from_boxes(&boxes),
            outer_radius: farthest(
                DVec3::ZERO,
                (0..columns * rows).map(|index| grid.vertex([index % columns, index / columns])),
            ),
            tiles: StaticBvh::build(&boxes),
            ..grid
        }
    }

    pub fn triangle_count(&self) -> usize {
        2 * (self.columns - 1) * (self.rows - 1)
    }

    /// The corners, anticlockwise from above.
    #[inline]
    pub fn triangle(&self, index: u32) -> [DVec3; 3] {
        let [a, b, c] = self.samples(index);
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }

    /// The triangles of a leaf of `tiles`.
    pub fn tile(&self, tile: u32) -> impl Iterator<Item = u32> {
        let per_row = (self.columns - 1).div_ceil(TILE);
        let (column, row) = (tile as usize % per_row * TILE, tile as usize / per_row * TILE);
        self.triangles_in(column..column + TILE, row..row + TILE)
    }

    /// Visits the triangles whose boxes meet `bounds`.
    pub fn overlapping(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        if !bounds.intersects(&self.bounds) {
            return;
        }
        let cells = |axis: usize, min: f64, max: f64| {
            // The cast saturates, so a place before the grid gives the first cell.
            let cell = |at: f64| ((at + 0.5 * self.size[axis]) / self.spacing[axis]) as usize;
            cell(min).min([self.columns, self.rows][axis] - 2)..cell(max).saturating_add(1)
        };
        let Aabb { min, max } = *bounds;
        self.triangles_in(cells(0, min.x, max.x), cells(1, min.z, max.z))
            .filter(|&index| Aabb::from_points(self.triangle(index)).intersects(bounds))
            .for_each(visit);
    }

    /// See [`Geometry::for_each_vertex`](super::Geometry::for_each_vertex).
    pub fn for_each_vertex(&self, mut visit: impl FnMut(u32, DVec3, u32)) {
        for index in 0..self.heights.len() {
            let (column, row) = (index % self.columns, index / self.columns);
            let cell = row.min(self.rows - 2) * (self.columns - 1) + column.min(self.columns - 2);
            let triangle = 2 * cell + usize::from(column == self.columns - 1);
            visit(index as u32, self.vertex([column, row]), triangle as u32);
        }
    }

    /// See [`Geometry::neighbor`](super::Geometry::neighbor).
    pub fn neighbor(&self, triangle: u32, corner: usize) -> Option<u32> {
        let (from, to) = (self.samples(triangle)[corner], self.samples(triangle)[(corner + 1) % 3]);
        let mut near = self.triangles_in(around(from[0]), around(from[1]));
        near.find(|&other| runs_back(self.samples(other), from, to))
    }

    /// See [`Geometry::any_neighbor`](super::Geometry::any_neighbor).
    pub fn any_neighbor(
        &self,
        triangle: u32,
        corner: usize,
        mut test: impl FnMut([DVec3; 3]) -> bool,
    ) -> bool {
        let shared = self.samples(triangle)[corner];
        self.triangles_in(around(shared[0]), around(shared[1])).any(|other| {
            let samples = self.samples(other);
            other != triangle
                && starting_at(shared, samples, samples)
                    .is_some_and(|[a, b, c]| test([self.vertex(a), self.vertex(b), self.vertex(c)]))
        })
    }

    /// The triangles of a block of cells, which may reach past the last column or row.
    fn triangles_in(&self, columns: Range<usize>, rows: Range<usize>) -> impl Iterator<Item = u32> {
        let per_row = self.columns - 1;
        let (start, end) = (columns.start, columns.end.min(per_row));
        (rows.start..rows.end.min(self.rows - 1)).flat_map(move |row| {
            2 * (row * per_row + start) as u32..2 * (row * per_row + end) as u32
        })
    }

    /// The column and row of each corner of a triangle.
    #[inline]
    fn samples(&self, triangle: u32) -> [[usize; 2]; 3] {
        let (cell, per_row) = (triangle / 2, self.columns as u32 - 1);
        let (column, row) = ((cell % per_row) as usize, (cell / per_row) as usize);
        match triangle % 2 {
            0 => [[column, row], [column, row + 1], [column + 1, row + 1]],
            _ => [[column, row], [column + 1, row + 1], [column + 1, row]],
        }
    }

    #[inline]
    fn vertex(&self, [column, row]: [usize; 2]) -> DVec3 {
        DVec3::new(
            column as f64 * self.spacing[0] - 0.5 * self.size[0],
            self.heights[row * self.columns + column],
            row as f64 * self.spacing[1] - 0.5 * self.size[1],
        )
    }
}

/// The cells on each side of a column or a row of samples.
#[inline]
fn around(along: usize) -> Range<usize> {
    along.saturating_sub(1)..along + 1
}
