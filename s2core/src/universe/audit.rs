//! What the records promise each other, and the simulation, between calls.

use super::object::ObjectRecord;
use super::{JointRecord, Standing, Universe};
use crate::audit::Audit;
use s2utils::Key;

impl Universe {
    /// The inner invariants that don't hold, of which there should be none.
    pub fn audit(&self) -> Vec<&'static str> {
        let audit = &mut Audit::default();
        self.objects.iter().for_each(|(key, object)| self.audit_object(audit, key, object));
        self.joints.iter().for_each(|(key, joint)| self.audit_joint(audit, key, joint));
        self.audit_tables(audit);

        let objects = || self.objects.iter().map(|(_, object)| object);
        let parts = || self.parts.iter().map(|(_, part)| part);
        let owned: [usize; 3] = [
            objects().map(|it| it.parts().count()).sum(),
            objects().map(|it| it.controls().len()).sum(),
            parts().map(|it| it.shapes.len()).sum(),
        ];
        let all = [self.parts.len(), self.controls.len(), self.shapes.len()];
        audit.that("each part, control and shape has one owner", owned == all);
        let live = [
            parts().filter_map(|it| it.led_body()).count(),
            parts().filter(|it| it.body().is_some()).map(|it| it.shapes.len()).sum(),
            self.joints.iter().filter(|(_, joint)| joint.is_live()).count(),
        ];
        let simulated = self.sim.audit(audit);
        audit.that("each body, collider and joint has one record", live == simulated);
        std::mem::take(&mut audit.0)
    }

    fn audit_object(&self, audit: &mut Audit, key: Key, object: &ObjectRecord) {
        for (id, part) in object.parts().map(|id| (id, &self.parts[id])) {
            audit.that("a part names its Object", part.object == key);
            let is_seated = part.body().is_some();
            audit.that("just what is enabled has bodies", is_seated == object.settings.enabled);
            audit.that("a part's pose is finite", self.part_pose(id).is_finite());
            let is_own = part.body().is_none_or(|body| self.sim.properties(body).owner == key);
            audit.that("a body names its Object", is_own);
            for &shape in &part.shapes {
                audit.that("a shape names its part", self.shapes[shape].part == id);
                let owner = self.collider(shape).owner;
                let names = [owner.object, owner.part, owner.shape] == [key, id, shape];
                audit.that("a collider names its owners", names || !is_seated);
            }
            let is_on =
                |&it: &Key| self.connectors.get(it).is_some_and(|it| it.site.part == Some(id));
            audit.that("a part's Connectors are on it", part.connectors().iter().all(is_on));
            audit.that("a part's joints exist", part.joints().all(|it| self.joints.contains(it)));
        }
        for (index, child) in object.children().iter().enumerate() {
            let (joint, parent) = (&self.joints[child.joint], object.part(child.parent));
            let joins = joint.pair().map(|site| site.part) == [Some(parent), Some(child.part)];
            audit.that("a child hangs from an earlier part", child.parent <= index && joins);
            audit.that("a child's joint is an inner one", joint.inner);
        }
        for control in object.controls().iter().map(|&control| &self.controls[control]) {
            let is_own = |&(joint, _): &(Key, usize)| object.joints().any(|it| it == joint);
            let is_whole = control.object == key && control.targets.iter().all(is_own);
            audit.that("a control drives its own Object", is_whole);
        }
    }

    fn audit_joint(&self, audit: &mut Audit, key: Key, joint: &JointRecord) {
        for (end, site) in joint.sites.iter().enumerate() {
            let lists = |part| {
                let attachments = self.parts.get(part)?.attachments.as_ref()?;
                attachments.joints.get(joint.slots[end] as usize).copied()
            };
            audit.that(
                "a joint's parts list it",
                site.part.is_none_or(|it| lists(it) == Some((key, end))),
            );
            let is_used = |it| self.connectors.get(it).is_some_and(|it| it.users.contains(&key));
            audit.that("a joint's Connectors list it", joint.connectors[end].is_none_or(is_used));
            if let Some(id) = joint.id() {
                let body = self.sim.joint(id).all_ends().nth(end).and_then(|end| end.body);
                let body = body.map(|it| self.sim.state.bodies.whole(it.0));
                let seat = site.part.and_then(|part| self.parts[part].body()).map(|it| it.0);
                // An end that is pinned to the world, as a cloth's may be, has no body.
                audit.that("a joint is on its parts' bodies", body.is_none() || body == seat);
            }
        }
        let is_enabled = joint.standing == Standing::Enabled;
        audit.that("only what is enabled is solved", is_enabled || !joint.is_live());
        let sources = self.couplings.sources(key);
        audit
            .that("a coupling's sources exist", sources.iter().all(|&it| self.joints.contains(it)));
    }

    /// What is kept apart from the records must go when they do, or it would pile up.
    fn audit_tables(&self, audit: &mut Audit) {
        let mut objects = (self.animations.keys().chain(self.vehicles.keys()))
            .chain(self.characters.keys())
            .chain(self.stand_ins.own_models.keys());
        audit.that("only live Objects are noted", objects.all(|&it| self.objects.contains(it)));
        let mut parts = self.ropes.segments.keys().chain(self.ropes.reels.keys());
        audit.that("only live parts are noted", parts.all(|&it| self.parts.contains(it)));
        let mut joints = self.strengths.keys().chain(self.softnesses.keys());
        audit.that("only live joints are noted", joints.all(|&it| self.joints.contains(it)));
        for (&object, animation) in &self.animations {
            let children = self.objects.get(object).map_or(&[][..], |it| it.children());
            let joint_of = |part| children.iter().find(|it| it.part == part).map(|it| it.joint);
            let mut limbs = animation.limbs.iter();
            audit.that(
                "a limb has its part's joint",
                limbs.all(|(&part, it)| it.joint == joint_of(part)),
            );
        }
        for (holder, group) in &self.prescriptions {
            let is_held = self.has_holder(*holder);
            audit.that("a prescription has a holder", is_held && self.joints.contains(group.joint));
        }
        for (_, connector) in self.connectors.iter() {
            let is_live = connector.site.part.is_none_or(|part| self.parts.contains(part))
                && connector.users.iter().all(|&user| self.joints.contains(user));
            audit.that("a Connector's part and users exist", is_live);
        }
    }
}
