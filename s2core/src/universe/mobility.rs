//! How many ways some Objects can move, from the rank of the rows that hold them.

use super::Universe;
use crate::sim::{BodyId, Locks};
use crate::tree::dot;
use glam::DVec3;
use s2utils::Key;
use std::collections::BTreeMap;

/// The most moving bodies of which a mobility is found. The time goes with the cube of their count.
pub const MAX_MOBILITY_BODIES: usize = 128;
/// The most rows that may hold them.
pub const MAX_MOBILITY_ROWS: usize = 2048;

/// A row of unit length that is nearer than the first of these to the span of the others repeats
/// them. Open joints skew their rows, so the bound grows with the gaps, up to the second.
const REPEAT_RANGE: [f64; 2] = [1e-7, 1e-2];

/// There are too many of something to find a mobility.
#[derive(Clone, Copy, Debug)]
pub enum Oversize {
    /// This many bodies.
    Bodies(usize),
    /// This many rows.
    Rows(usize),
}

/// Its error, and for each body that it moves the body's index and the rate per unit of the
/// velocity of its centre and of its spin.
type SparseRow = (f64, Vec<(usize, [DVec3; 2])>);

impl Universe {
    /// The degrees of freedom that some Objects have left in their present poses, if all else
    /// stands still.
    pub fn mobility(&self, objects: &[Key]) -> Result<usize, Oversize> {
        let parts: Vec<_> = objects.iter().flat_map(|&it| self.objects[it].parts()).collect();
        let mut bodies = BTreeMap::new();
        for body in parts.iter().filter_map(|&part| self.dynamic_body(part)) {
            let index = bodies.len();
            bodies.entry(body).or_insert(index);
        }
        if bodies.len() > MAX_MOBILITY_BODIES {
            return Err(Oversize::Bodies(bodies.len()));
        }
        let mut rows = Vec::new();
        for (&body, &index) in &bodies {
            let Locks { translation, rotation } = self.sim.properties(body).locks;
            for (axis, unit) in DVec3::AXES.into_iter().enumerate() {
                rows.extend(translation[axis].then(|| (0.0, vec![(index, [unit, DVec3::ZERO])])));
                rows.extend(rotation[axis].then(|| (0.0, vec![(index, [DVec3::ZERO, unit])])));
            }
        }
        for joint in self.joints_on(&parts) {
            self.push_held_rows(joint, &bodies, &mut rows);
        }
        if rows.len() > MAX_MOBILITY_ROWS {
            return Err(Oversize::Rows(rows.len()));
        }
        Ok(6 * bodies.len() - rank(&rows, bodies.len(), self.sim.settings().length_scale))
    }

    /// A rigid joint's locks and the coordinates whose limits meet, and any that is prescribed exactly.
    fn push_held_rows(
        &self,
        joint: Key,
        bodies: &BTreeMap<BodyId, usize>,
        all: &mut Vec<SparseRow>,
    ) {
        let Some(id) = self.joints[joint].id() else { return };
        let (def, rows) = (self.sim.joint(id), self.sim.joint_rows(id));
        let locks = (0..def.law.locks()).map(|row| (row, rows.value(row)));
        let pinned = def.axes.iter().enumerate().filter_map(|(index, axis)| {
            let [place, _] = axis.limits.filter(|[lower, upper]| lower == upper)?;
            Some((def.law.locks() + index, self.sim.joint_coordinate(id, index).position - place))
        });
        let rigid = locks.chain(pinned).filter(|_| def.softness.is_none());
        let given = self.exact_prescriptions(joint).map(|index| (def.law.locks() + index, 0.0));
        for (row, error) in rigid.chain(given) {
            let entries = def.all_ends().zip(rows.gradient(row)).filter_map(|(end, by)| {
                let arm = self.sim.pose(end.body?).rotation * end.frame.position;
                Some((*bodies.get(&end.body?)?, [by.linear, by.angular + arm.cross(by.linear)]))
            });
            all.push((error, entries.collect()));
        }
    }
}

/// Gram-Schmidt, which takes next the row that is furthest from those taken.
fn rank(rows: &[SparseRow], bodies: usize, length_scale: f64) -> usize {
    // Speeds are counted in the longest lever, so that the answer doesn't depend on the size.
    let entries = rows.iter().flat_map(|(_, entries)| entries);
    let levers = entries.filter(|(_, [linear, _])| linear.length() > 0.5);
    let lever = levers.map(|(_, [linear, angular])| angular.length() / linear.length());
    let lever = lever.fold(1e-3 * length_scale, f64::max);

    let (mut dense, mut gap) = (Vec::new(), 0.0_f64);
    for (error, entries) in rows {
        let (mut row, mut size) = (vec![0.0; 6 * bodies], 0.0_f64);
        for &(body, [linear, angular]) in entries {
            let own = [(linear * lever).to_array(), angular.to_array()];
            size = size.max(dot(own.as_flattened(), own.as_flattened()).sqrt());
            row[6 * body..].iter_mut().zip(own.as_flattened()).for_each(|(sum, it)| *sum += it);
        }
        if size > 0.0 {
            gap = gap.max(error.abs() / size);
            row.iter_mut().for_each(|entry| *entry /= size);
            dense.push(row);
        }
    }
    let least = (10.0 * gap).clamp(REPEAT_RANGE[0], REPEAT_RANGE[1]);
    for rank in 0..6 * bodies {
        let lengths = dense.iter().map(|row| dot(row, row)).enumerate();
        let longest = lengths.max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, square)) = longest.filter(|(_, it)| *it > least * least) else {
            return rank;
        };
        let pivot = dense.swap_remove(index);
        for row in &mut dense {
            let along = dot(row, &pivot) / square;
            row.iter_mut().zip(&pivot).for_each(|(entry, part)| *entry -= along * part);
        }
    }
    6 * bodies
}
