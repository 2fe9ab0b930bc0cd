//! Systems, and which one each Object is in.

use super::{Name, Universe};
use crate::model::ModelId;
use crate::sim::{Interaction, Motion, Settings, SystemId};
use cold::Aabb;
use glam::DVec3;
use s2utils::{Arena, Codec, Key};
use smallvec::SmallVec;

/// The space that a System owns.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Region {
    /// An Object comes in when its origin is inside.
    pub bounds: Aabb,
    /// It leaves when it is this far outside, in metres.
    pub margin: f64,
}

impl Region {
    fn holds(&self, point: DVec3, margin: f64) -> bool {
        self.bounds.grown(margin).contains(&Aabb { min: point, max: point })
    }
}

/// All of a System but its [`Settings`].
#[derive(Clone, Debug, Default, Codec)]
pub struct SystemRecord {
    /// Need not be unique.
    pub name: Option<Name>,
    /// The space that it owns.
    pub region: Option<Region>,
    /// The Models that it takes, the best stand-in first; none for all.
    pub models: Option<Vec<ModelId>>,
}

/// The id in the simulation of the System with this key.
pub fn system_id(key: Key) -> SystemId {
    SystemId::nth(key.index())
}

impl Universe {
    /// Every System, the default first.
    pub fn systems(&self) -> &Arena<SystemRecord> {
        &self.systems
    }

    /// The key of a System.
    pub fn system_key(&self, id: SystemId) -> Key {
        let found = self.systems.iter().find(|&(key, _)| system_id(key) == id);
        found.map_or(Key::NONE, |(key, _)| key)
    }

    /// Adds a System, if there are fewer than the [limit](SystemId::LIMIT).
    pub fn add_system(&mut self, record: SystemRecord, settings: Settings) -> Key {
        let key = self.systems.insert(SystemRecord::default());
        self.sim.add_system(system_id(key), settings);
        self.set_system(key, record, settings);
        key
    }

    /// Changes a System. The settings that all Systems share must stay as they are.
    pub fn set_system(&mut self, key: Key, record: SystemRecord, settings: Settings) {
        if *self.sim.system_settings(system_id(key)) != settings {
            self.sim.set_system_settings(system_id(key), settings);
        }
        let old = std::mem::replace(&mut self.systems[key], record);
        if old.region != self.systems[key].region {
            self.wake_all();
        }
        if old.models != self.systems[key].models {
            self.stand_ins.unchecked.extend(self.objects.iter().map(|(object, _)| object));
        }
    }

    /// Stops a System, or lets it go on.
    pub fn set_system_enabled(&mut self, key: Key, enabled: bool) {
        self.sim.set_enabled(system_id(key), enabled);
    }

    /// Sets the policy of two different Systems.
    pub fn set_interaction(&mut self, [a, b]: [Key; 2], interaction: Interaction) {
        self.sim.set_interaction(system_id(a), system_id(b), interaction);
    }

    /// The Objects whose home a System is, disabled or not.
    pub fn residents(&self, system: Key) -> impl Iterator<Item = Key> {
        let members =
            self.objects.iter().filter(move |(_, it)| it.settings.system == system_id(system));
        members.map(|(object, _)| object)
    }

    /// Removes a System other than the default, which takes any Objects that are still in it.
    pub fn remove_system(&mut self, key: Key) {
        for object in self.residents(key).collect::<Vec<_>>() {
            self.transfer(object, SystemId::DEFAULT);
        }
        if self.systems.remove(key).is_some() {
            self.sim.remove_system(system_id(key));
        }
    }

    /// Gives an Object another home, to which the next step takes it.
    pub fn transfer(&mut self, object: Key, home: SystemId) {
        if std::mem::replace(&mut self.objects[object].settings.system, home) != home {
            for body in self.objects[object].parts().filter_map(|part| self.parts[part].led_body())
            {
                self.sim.set_home(body, home);
            }
        }
    }

    /// An Object, and all that enabled Constraints join to it, short of those that are fixed.
    pub fn jointed_group(&self, object: Key) -> Vec<Key> {
        let (mut group, mut seen) = (vec![object], std::collections::BTreeSet::from([object]));
        let mut visited = 0;
        while let Some(&member) = group.get(visited) {
            visited += 1;
            let joints = self.objects[member].parts().flat_map(|part| self.parts[part].joints());
            let held = joints
                .map(|joint| &self.joints[joint])
                .filter(|it| it.standing == super::Standing::Enabled);
            let others = held
                .flat_map(|joint| &joint.sites)
                .filter_map(|site| Some(self.parts[site.part?].object));
            group.extend(others.filter(|&it| {
                self.objects[it].settings.motion != Motion::Static && seen.insert(it)
            }));
        }
        group
    }

    /// The System that steps an Object, unless it is disabled or fixed. The branches of a fixed base
    /// may have several; this is the finest.
    pub fn host(&self, object: Key) -> Option<SystemId> {
        let bodies = self.objects[object].parts().filter_map(|part| self.parts[part].led_body());
        let moving = bodies.filter(|&body| self.sim.properties(body).motion != Motion::Static);
        self.sim.finest(moving.map(|body| self.sim.host(body)))
    }

    /// The System that steps a part, or else its Object's home.
    pub(super) fn part_host(&self, part: Key) -> SystemId {
        let home = || self.objects[self.parts[part].object].settings.system;
        self.parts[part].body().map_or_else(home, |body| self.sim.host(body))
    }

    /// Puts an Object that has just been built again back in the host that it had.
    pub(super) fn return_to_host(&mut self, object: Key, host: Option<SystemId>) {
        if let Some(host) = host.filter(|&host| host != self.objects[object].settings.system) {
            let bodies =
                self.objects[object].parts().filter_map(|part| self.parts[part].led_body());
            self.sim.succeed(&bodies.map(|body| body.0).collect::<SmallVec<[u32; 8]>>(), host);
        }
    }

    /// Lists the Objects that have a body or a proxy awake in some of the Systems, in order.
    pub fn list_awake(&self, systems: impl Iterator<Item = SystemId>, objects: &mut Vec<Key>) {
        let bodies = systems.flat_map(|system| self.sim.awake_in(system));
        objects.clear();
        objects.extend(bodies.map(|body| self.sim.properties(body).owner));
        objects.sort_unstable();
        objects.dedup();
    }

    /// The same for all Systems that are enabled.
    pub(super) fn list_all_awake(&self, objects: &mut Vec<Key>) {
        let all = self.systems.iter().map(|(key, _)| system_id(key));
        self.list_awake(all.filter(|&system| self.sim.is_enabled(system)), objects);
    }

    /// Transfers the dynamic Objects that have changed region. Those in a System that has none stay
    /// there, unless it is the default.
    pub(super) fn roam(&mut self) {
        if self.systems.iter().all(|(_, system)| system.region.is_none()) {
            return;
        }
        let mut objects = std::mem::take(&mut self.scratch);
        self.list_all_awake(&mut objects);
        for &object in &objects {
            if let Some(home) = self.new_home(object) {
                self.transfer(object, home);
            }
        }
        self.scratch = objects;
    }

    fn new_home(&self, object: Key) -> Option<SystemId> {
        let record =
            Some(&self.objects[object]).filter(|it| it.settings.motion == Motion::Dynamic)?;
        let (home, point) = (record.settings.system, self.part_pose(record.root).position);
        let mut regions =
            self.systems.iter().filter_map(|(key, it)| Some((system_id(key), it.region?)));
        let stays = match self.systems[self.system_key(home)].region {
            Some(region) => region.holds(point, region.margin),
            None => home != SystemId::DEFAULT,
        };
        (!stays).then(|| {
            regions.find(|(_, it)| it.holds(point, 0.0)).map_or(SystemId::DEFAULT, |it| it.0)
        })
    }
}
