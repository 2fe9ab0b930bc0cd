//! Poses between two steps, for drawing.

use super::Universe;
use crate::sim::Twist;
use s2math::Pose;
use s2utils::{CloneInPlace, Codec, IdSet, Key};

/// Where a part was at some time.
#[derive(Clone, Copy, Codec)]
struct Mark {
    pose: Pose,
    time: f64,
}

/// The parts that moved in the last step that was traced.
#[derive(CloneInPlace, Default, Codec)]
pub(super) struct Trails {
    /// Of the parts' keys.
    indices: IdSet,
    /// In step with `indices`: each part, before and after the step.
    all: Vec<(Key, [Mark; 2])>,
}

impl Trails {
    fn of(&self, part: Key) -> Option<usize> {
        self.indices.place(part.index() as u32).filter(|&place| self.all[place].0 == part)
    }

    fn add(&mut self, part: Key, marks: [Mark; 2]) {
        if self.indices.insert(part.index() as u32) {
            self.all.push((part, marks));
        }
    }
}

impl Universe {
    /// By the clock of the part's own host.
    fn mark(&self, part: Key) -> Option<Mark> {
        let host = self.sim.host(self.parts[part].body()?);
        Some(Mark { pose: self.part_pose(part), time: self.sim.system_time(host) })
    }

    /// Notes where all that is awake is, before a step.
    pub fn begin_trails(&mut self) {
        let (mut trails, mut objects) =
            (std::mem::take(&mut self.trails), std::mem::take(&mut self.scratch));
        trails.indices.clear();
        trails.all.clear();
        self.list_all_awake(&mut objects);
        for part in objects.iter().flat_map(|&object| self.objects[object].parts()) {
            self.mark(part).into_iter().for_each(|mark| trails.add(part, [mark; 2]));
        }
        (self.trails, self.scratch) = (trails, objects);
    }

    /// Notes where all that moved is, after that step.
    pub fn end_trails(&mut self) {
        let (mut trails, time_step) = (std::mem::take(&mut self.trails), self.sim.time_step());
        let objects = self.moved().iter().filter_map(|&object| self.objects.get(object));
        for (part, end) in
            objects.flat_map(|it| it.parts()).filter_map(|it| Some((it, self.mark(it)?)))
        {
            if let Some(place) = trails.of(part) {
                trails.all[place].1[1] = end;
            } else {
                // It woke or was added within the step.
                let pose = self.part_state(part).twist.advance(end.pose, -time_step);
                trails.add(part, [Mark { pose, time: end.time - time_step }, end]);
            }
        }
        self.trails = trails;
    }

    /// Where a part was at a time in the traced step. If it has been moved since, where it is now.
    pub fn part_pose_at(&self, part: Key, time: f64) -> Pose {
        let now = self.part_pose(part);
        match self.trails.of(part).map(|place| self.trails.all[place].1) {
            Some([start, end]) if end.pose == now && start.time < end.time => {
                let share = (time - start.time) / (end.time - start.time);
                // A clock that is ahead of the Universe's asks for a little before the start.
                Twist::between(start.pose, end.pose).advance(start.pose, share.clamp(-1.0, 1.0))
            }
            _ => now,
        }
    }
}
