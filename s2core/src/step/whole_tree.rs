//! The bodies that absorbed joints hold together, which can only be shifted as one.

use super::pairing::Pairing;
use glam::{BVec3, DVec3};
use smallvec::{SmallVec, smallvec};

/// A body and all that absorbed joints tie to it, with the part of a shift that their base allows.
pub(super) fn shift_with(id: u32, shift: DVec3, all: &Pairing<'_>) -> (SmallVec<[u32; 32]>, DVec3) {
    let absorbed = |id: u32| {
        let joints =
            all.bodies[id].joints.iter().map(|&link| &all.joints[all.links[link].item].def);
        joints.filter(|def| def.absorbed).map(|def| def.ends.map(|end| end.body.map(|it| it.0)))
    };
    let mut base = id;
    while let Some([parent, _]) = absorbed(base).find(|&[_, child]| child == Some(base)) {
        match parent.filter(|&parent| all.bodies[parent].is_dynamic()) {
            Some(parent) => base = parent,
            None => return (SmallVec::new(), DVec3::ZERO),
        }
    }
    let (mut tree, mut visited): (SmallVec<_>, _) = (smallvec![base], 0);
    while let Some(&parent) = tree.get(visited) {
        visited += 1;
        tree.extend(absorbed(parent).filter(|ends| ends[0] == Some(parent)).filter_map(|it| it[1]));
    }
    let locked = BVec3::from_array(all.bodies[base].properties.locks.translation);
    (tree, DVec3::select(locked, DVec3::ZERO, shift))
}
