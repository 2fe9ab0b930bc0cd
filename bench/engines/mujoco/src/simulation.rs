//! One MuJoCo model and its data, behind a safe interface.

use std::ffi::{CStr, CString, c_int};
use std::ptr;
use std::sync::Mutex;

use bench_runner::{Engine, Result};
use bench_scenes::{Frame, Ray, State, World};
use glam::{DMat3, DQuat, DVec3};

use crate::batch::Batched;
use crate::ffi::*;
use crate::{mjcf, tree};

/// Both pointers are live until this is dropped, and the data is the model's.
pub struct Mujoco {
    pub model: *mut Model,
    /// Reading poses writes to it.
    pub data: Mutex<*mut Data>,
    /// Node `n` is the model's body `n + 1`.
    pub nodes: Vec<tree::Node>,
}

// SAFETY: the model and the data belong to this value alone, and are tied to no thread.
unsafe impl Send for Mujoco {}
// SAFETY: the model is only read, and the data is behind a lock.
unsafe impl Sync for Mujoco {}

impl Engine for Mujoco {
    type Worlds = Batched;

    // MuJoCo's threads share out islands and collisions, and a chain has neither to share.
    fn build(world: &World, _threads: usize) -> Result<Self> {
        let nodes = tree::nodes(world)?;
        let model = compile(&CString::new(mjcf::document(world, &nodes)?)?)?;
        // SAFETY: the model is live. MuJoCo ends the process if it has no memory for the data.
        Ok(Self { model, data: Mutex::new(unsafe { mj_makeData(model) }), nodes })
    }

    fn step(&mut self) -> Result<()> {
        let data = *self.data.get_mut().map_err(|_| "a thread panicked")?;
        // SAFETY: both are live, and `&mut self` keeps other calls out.
        unsafe { mj_step(self.model, data) };
        Ok(())
    }

    fn states(&self) -> impl ExactSizeIterator<Item = Result<State>> {
        let data = self.data.lock().expect("no thread panics with the data");
        let mut states = vec![State::default(); self.nodes.len()];
        // SAFETY: both are live, the lock is held, and the model has a body for each node.
        unsafe {
            // A step leaves the poses as they were before it.
            mj_kinematics(self.model, *data);
            mj_comPos(self.model, *data);
            mj_comVel(self.model, *data);
            for (node, body) in self.nodes.iter().zip(1..) {
                states[node.body] = state(self.model, *data, body);
            }
        }
        states.into_iter().map(Ok)
    }

    fn cast(&self, _ray: Ray) -> Result<Option<(f64, DVec3)>> {
        Err("the runner for MuJoCo casts no rays".into())
    }

    fn remove(&mut self, _body: usize) -> Result<()> {
        Err("MuJoCo can't remove a body from a compiled model".into())
    }
}

impl Drop for Mujoco {
    fn drop(&mut self) {
        let data = *self.data.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner());
        // SAFETY: each is live, and is freed once.
        unsafe {
            mj_deleteData(data);
            mj_deleteModel(self.model);
        }
    }
}

fn compile(document: &CStr) -> Result<*mut Model> {
    let mut error = Message::empty();
    // SAFETY: the document ends in a zero and names no files, the buffer has the size given, and
    // the spec's message is copied before the spec is freed. A model doesn't borrow from its spec.
    unsafe {
        let spec = mj_parseXMLString(document.as_ptr(), ptr::null(), error.buffer(), Message::SIZE);
        if spec.is_null() {
            return Err(error.text().into());
        }
        let model = mj_compile(spec, ptr::null());
        let error = CStr::from_ptr(mjs_getError(spec)).to_string_lossy().into_owned();
        mj_deleteSpec(spec);
        if model.is_null() { Err(error.into()) } else { Ok(model) }
    }
}

/// # Safety
/// `data` is the model's, nothing else is using it, and the model has this body.
unsafe fn state(model: *const Model, data: *mut Data, body: c_int) -> State {
    let (mut position, mut rows, mut motion) = ([0.0; 3], [0.0; 9], [[0.0; 3]; 2]);
    // SAFETY: by the caller's promise; the arrays have the lengths that MuJoCo declares.
    unsafe {
        mj_local2Global(data, &mut position, &mut rows, &[0.0; 3], &[1.0, 0.0, 0.0, 0.0], body, 0);
        mj_objectVelocity(model, data, BODY_FRAME, body, &mut motion, 0);
    }
    let rotation = DQuat::from_mat3(&DMat3::from_cols_array(&rows).transpose());
    let [spin, velocity] = motion.map(DVec3::from);
    State { frame: Frame { position: position.into(), rotation }, velocity, spin }
}
