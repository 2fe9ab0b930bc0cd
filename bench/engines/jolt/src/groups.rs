//! Jolt lets joined bodies collide. Its ragdolls prevent that with a table for each doll, so this
//! finds the dolls.

use std::collections::BTreeMap;

use bench_scenes::World;

/// Bodies that collide, and are connected by joints.
#[derive(Default)]
pub struct Group {
    /// Their indices in the world.
    pub bodies: Vec<usize>,
    /// The pairs that share a joint, as indices into `bodies`.
    pub joined: Vec<[u32; 2]>,
}

pub fn groups(world: &World) -> Vec<Group> {
    let pairs = world.joints.iter().filter_map(|joint| Some([joint.parent?, joint.child]));
    let pairs: Vec<_> =
        pairs.filter(|pair| pair.iter().all(|&body| world.bodies[body].collides)).collect();
    let mut leaders = BTreeMap::new();
    for pair in &pairs {
        let [first, second] = pair.map(|body| leader(&leaders, body));
        if first != second {
            leaders.insert(second, first);
        }
    }
    let mut groups = BTreeMap::<usize, Group>::new();
    for pair in pairs {
        let group = groups.entry(leader(&leaders, pair[0])).or_default();
        let members = pair.map(|body| group.member(body));
        group.joined.push(members);
    }
    groups.into_values().collect()
}

fn leader(leaders: &BTreeMap<usize, usize>, mut body: usize) -> usize {
    while let Some(&next) = leaders.get(&body) {
        body = next;
    }
    body
}

impl Group {
    fn member(&mut self, body: usize) -> u32 {
        let known = self.bodies.iter().position(|&member| member == body);
        known.unwrap_or_else(|| {
            self.bodies.push(body);
            self.bodies.len() - 1
        }) as u32
    }
}
