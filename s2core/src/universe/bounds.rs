//! The box that a Universe's Objects are meant to stay in, and what becomes of those that leave.

use super::{ObjectSettings, Standing, Universe};
use crate::sim::Motion;
use cold::Aabb;
use glam::DVec3;
use s2math::Pose;
use s2utils::{CloneInPlace, Codec, Key};

/// What becomes of an Object whose origin leaves the bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub enum Fate {
    /// Nothing.
    Report,
    /// It is disabled.
    Disable,
    /// The caller of [`Universe::keep_bounds`] removes it.
    Remove,
    /// It comes in at the opposite side, with all that is joined to it.
    Wrap,
}

/// A box in the world, and a rule.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Bounds {
    /// It may be infinite. One that wraps is so on both sides of an axis, or on neither.
    pub region: Aabb,
    /// Of what leaves.
    pub fate: Fate,
}

/// An Object left the bounds.
#[derive(Clone, Copy, Debug, Codec)]
pub struct Departure {
    /// It may have been removed since.
    pub object: Key,
    /// That Object's.
    pub user_data: u64,
    /// Of its origin, outside.
    pub position: DVec3,
    /// Of the simulation, in seconds.
    pub time: f64,
    /// What became of it.
    pub fate: Fate,
}

#[derive(CloneInPlace, Codec)]
pub(super) struct Border {
    pub(super) bounds: Bounds,
    /// By an Object's index, its key if it has been reported, and has not been seen inside since.
    pub(super) reported: Vec<Key>,
    /// By an Object's index, the last step in which its group was looked at.
    pub(super) visits: Vec<u64>,
    /// Scratch.
    pub(super) strays: Vec<Key>,
    pub(super) group: Vec<Key>,
}

impl Bounds {
    #[inline]
    fn contains(&self, point: DVec3) -> bool {
        self.region.contains(&Aabb::new(point, point))
    }

    /// The whole number of the box's sides that brings a point into it.
    fn shift_inside(&self, point: DVec3) -> DVec3 {
        let Aabb { min, max } = self.region;
        let (is_outside, size) = (point.cmplt(min) | point.cmpgt(max), max - min);
        DVec3::select(is_outside, -((point - min) / size).floor() * size, DVec3::ZERO)
    }
}

/// Replaces an Object's entry in a list that grows as needed, and says whether that changed it.
fn mark<T: Copy + PartialEq>(marks: &mut Vec<T>, object: Key, blank: T, mark: T) -> bool {
    marks.resize(marks.len().max(object.index() + 1), blank);
    std::mem::replace(&mut marks[object.index()], mark) != mark
}

impl Universe {
    /// The bounds, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.border.as_ref().map(|border| border.bounds)
    }

    /// Changes the bounds. Only what moves is held to them, so new ones wake everything.
    pub fn set_bounds(&mut self, bounds: Option<Bounds>) {
        if bounds == self.bounds() {
            return;
        }
        self.border = bounds.map(|bounds| {
            self.wake_all();
            let (reported, visits, strays, group) = Default::default();
            Box::new(Border { bounds, reported, visits, strays, group })
        });
    }

    /// Notes that an Object has been reported already.
    pub(super) fn note_outside(&mut self, object: Key) {
        if let Some(border) = &mut self.border {
            mark(&mut border.reported, object, Key::NONE, object);
        }
    }

    /// The departures of the last run of steps, in order.
    pub fn departures(&self) -> &[Departure] {
        &self.report.departures
    }

    /// Those of its last step alone.
    pub fn latest_departures(&self) -> &[Departure] {
        &self.report.departures[self.report.earlier_departures..]
    }

    /// Deals with what has left in the step just taken.
    pub fn keep_bounds(&mut self) {
        self.report.earlier_departures = self.report.departures.len();
        let Some(mut border) = self.border.take() else { return };
        for &object in self.moved() {
            let Some(record) = self.objects.get(object) else { continue };
            if !record.settings.enabled || record.settings.motion_of(true) == Motion::Static {
                continue;
            }
            if !border.bounds.contains(self.origin(object)) {
                border.strays.push(object);
            } else if let Some(reported) = border.reported.get_mut(object.index()) {
                *reported = Key::NONE;
            }
        }
        // The order in which they first moved depends on how steps are grouped into runs.
        border.strays.sort_unstable_by(|a, b| b.cmp(a));
        while let Some(object) = border.strays.pop() {
            match border.bounds.fate {
                Fate::Report => self.report_once(object, &mut border),
                Fate::Remove => self.note_departure(object, Fate::Remove),
                Fate::Wrap => self.wrap(object, &mut border),
                Fate::Disable => {
                    self.note_departure(object, Fate::Disable);
                    let old = self.objects[object].settings;
                    self.park(object);
                    self.objects[object].settings = ObjectSettings { enabled: false, ..old };
                }
            }
        }
        self.border = Some(border);
    }

    #[inline]
    fn origin(&self, object: Key) -> DVec3 {
        self.part_pose(self.objects[object].root).position
    }

    fn note_departure(&mut self, object: Key, fate: Fate) {
        let (position, time) = (self.origin(object), self.sim.time());
        let user_data = self.objects[object].user_data;
        self.report.departures.push(Departure { object, user_data, position, time, fate });
    }

    fn report_once(&mut self, object: Key, border: &mut Border) {
        if mark(&mut border.reported, object, Key::NONE, object) {
            self.note_departure(object, Fate::Report);
        }
    }

    /// A group wraps as one, when the mean of its origins has left, so that no joint is torn.
    fn wrap(&mut self, object: Key, border: &mut Border) {
        if !mark(&mut border.visits, object, 0, self.sim.steps()) {
            return;
        }
        let (is_tethered, mut group) = self.joined_group(object, border);
        if is_tethered {
            group.retain(|&member| !border.bounds.contains(self.origin(member)));
            group.iter().for_each(|&member| self.report_once(member, border));
        } else {
            let sum: DVec3 = group.iter().map(|&member| self.origin(member)).sum();
            let shift = border.bounds.shift_inside(sum / group.len() as f64);
            for &member in group.iter().filter(|_| shift != DVec3::ZERO) {
                self.note_departure(member, Fate::Wrap);
                let Pose { position, rotation } = self.part_pose(self.objects[member].root);
                self.move_object(member, Some(Pose::new(position + shift, rotation)), None);
            }
        }
        border.group = group;
    }

    /// Whether Constraints tie an Object to anything fixed, and all that they tie it to that isn't.
    fn joined_group(&self, object: Key, border: &mut Border) -> (bool, Vec<Key>) {
        let (mut is_tethered, mut group, mut next) = (false, std::mem::take(&mut border.group), 0);
        group.clear();
        group.push(object);
        while let Some(&member) = group.get(next) {
            next += 1;
            let joints = self.objects[member].parts().flat_map(|part| self.parts[part].joints());
            let holding = joints.map(|joint| &self.joints[joint]);
            let holding = holding.filter(|it| !it.inner && it.standing == Standing::Enabled);
            for site in holding.flat_map(|joint| joint.sites.iter()) {
                let moves = |&it: &Key| self.objects[it].settings.motion_of(true) != Motion::Static;
                match site.part.map(|part| self.parts[part].object).filter(moves) {
                    None => is_tethered = true,
                    Some(other) if mark(&mut border.visits, other, 0, self.sim.steps()) => {
                        group.push(other);
                    }
                    Some(_) => {}
                }
            }
        }
        (is_tethered, group)
    }
}
