//! Nodes that are rigid bodies on joints, and so have fewer than six unknowns.

use super::{BlockMatrix, Matrix6, Vector6, add_scaled, dot};
use glam::DVec3;
use std::ops::Range;

/// A node's vector is a velocity, linear and then angular, of the form X·v + S·u: that of its
/// parent carried to it, and a few speeds along its own axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Restriction {
    /// One that is not among a matrix's nodes counts as still.
    pub parent: u32,
    /// From the parent to the node.
    pub arm: DVec3,
    /// The columns of S, of which the first `count` are used.
    pub axes: Matrix6,
    /// How many speeds it has.
    pub count: usize,
}

impl Restriction {
    /// X·`parent` + S·`speeds`.
    #[inline]
    pub fn follow(&self, parent: &Vector6, speeds: &Vector6) -> Vector6 {
        let (turned, mut own) = (DVec3::from_slice(&parent[3..]).cross(self.arm), *parent);
        (0..3).for_each(|axis| own[axis] += turned[axis]);
        self.used_axes().zip(speeds).for_each(|(axis, &speed)| add_scaled(&mut own, axis, speed));
        own
    }

    /// Xᵀ·`wrench`: the same force and torque, about the parent.
    #[inline]
    pub fn gather(&self, wrench: &Vector6) -> Vector6 {
        let (moment, mut moved) = (self.arm.cross(DVec3::from_slice(wrench)), *wrench);
        (0..3).for_each(|axis| moved[3 + axis] += moment[axis]);
        moved
    }

    /// Sᵀ·`wrench`, padded with zeros.
    #[inline]
    pub(super) fn project(&self, wrench: &Vector6) -> Vector6 {
        let mut efforts = [0.0; 6];
        efforts.iter_mut().zip(self.used_axes()).for_each(|(it, axis)| *it = dot(axis, wrench));
        efforts
    }

    /// The speeds whose motion is nearest to `relative`, by Gram and Schmidt's method.
    #[inline]
    pub fn speeds(&self, relative: &Vector6) -> Vector6 {
        let mut speeds = [0.0; 6];
        if self.count == 1 {
            speeds[0] = dot(&self.axes[0], relative) / dot(&self.axes[0], &self.axes[0]);
            return speeds;
        }
        let (mut axes, mut shares, count) = (self.axes, Matrix6::default(), self.count.min(6));
        for index in 0..count {
            let (axis, whole) = (axes[index], dot(&self.axes[index], &self.axes[index]));
            let inverse = dot(&axis, &axis).max(whole * f64::EPSILON).recip();
            speeds[index] = dot(&axis, relative) * inverse;
            for later in index + 1..count {
                shares[index][later] = dot(&axis, &axes[later]) * inverse;
                add_scaled(&mut axes[later], &axis, -shares[index][later]);
            }
        }
        (0..count).rev().for_each(|index| speeds[index] -= dot(&shares[index], &speeds));
        speeds
    }

    #[inline]
    fn used_axes(&self) -> impl Iterator<Item = &Vector6> {
        self.axes.iter().take(self.count)
    }

    /// Xᵀ·`block`.
    #[inline]
    fn gather_rows(&self, block: &Matrix6) -> Matrix6 {
        let mut moved = *block;
        for (axis, next, last) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            add_scaled(&mut moved[3 + axis], &block[last], self.arm[next]);
            add_scaled(&mut moved[3 + axis], &block[next], -self.arm[last]);
        }
        moved
    }

    /// Replaces the first rows of `block` with Sᵀ·`block`.
    #[inline]
    fn project_rows(&self, block: &mut Matrix6) {
        let old = *block;
        for (row, axis) in block.iter_mut().zip(self.used_axes()) {
            *row = [0.0; 6];
            old.iter().zip(axis).for_each(|(old, &share)| add_scaled(row, old, share));
        }
    }
}

#[inline]
fn add(sum: &mut Matrix6, block: &Matrix6, is_upright: bool) {
    for (index, row) in sum.iter_mut().enumerate() {
        let added = if is_upright { block[index] } else { block.each_ref().map(|it| it[index]) };
        add_scaled(row, &added, 1.0);
    }
}

impl BlockMatrix {
    /// Changes the unknowns of the next node to be eliminated from its velocity to its speeds.
    /// What acted on it now acts on its parent too.
    pub(super) fn restrict(&mut self, node: u32, row: Range<usize>, restriction: &Restriction) {
        /// A pivot under this share of the block that it is left over from is only rounding.
        const LEAST_PIVOT: f64 = 1e-14;
        let (parent, mut diagonal) = (restriction.parent, self.diagonal[node as usize]);
        if let Some(own) = row.clone().find(|&block| self.columns[block] == parent) {
            let coupled = restriction.gather_rows(&self.blocks[own]);
            add(&mut self.blocks[own], &diagonal.each_ref().map(|it| restriction.gather(it)), true);
            add(
                &mut self.diagonal[parent as usize],
                &restriction.gather_rows(&self.blocks[own]),
                true,
            );
            add(&mut self.diagonal[parent as usize], &coupled, false);
            for other in row.clone().filter(|&block| block != own) {
                let moved = restriction.gather_rows(&self.blocks[other]);
                let target = self.coupling([parent, self.columns[other]]);
                add(&mut self.blocks[target.block as usize], &moved, target.is_upright);
            }
        }
        self.blocks[row].iter_mut().for_each(|block| restriction.project_rows(block));

        let trace = |first: usize| (first..first + 3).map(|it| diagonal[it][it]).sum::<f64>();
        let traces = [trace(0), trace(3)];
        restriction.project_rows(&mut diagonal);
        for (index, (row, axis)) in diagonal.iter_mut().zip(restriction.used_axes()).enumerate() {
            let scale = (0..6).map(|at| traces[at / 3] * axis[at] * axis[at]).sum::<f64>();
            *row = restriction.project(row);
            row[index] = row[index].max(LEAST_PIVOT * scale);
        }
        self.diagonal[node as usize] = diagonal;
    }
}
