//! What we call of `mujoco.h` and `mjbatch.h`. The library's file name fixes its version, and the
//! large structures stay opaque.

use std::ffi::{c_char, c_int, c_void};

/// `mjSTATE_QPOS`: the joints' positions.
pub const POSITIONS: c_int = 1 << 1;
/// `mjOBJ_XBODY`: a body, at its own frame.
pub const BODY_FRAME: c_int = 2;
/// `mjSTAGE_NONE`: nothing more is computed after the steps.
pub const NO_STAGE: c_int = 0;

#[repr(C)]
pub struct Spec([u8; 0]);
#[repr(C)]
pub struct Model([u8; 0]);
#[repr(C)]
pub struct Data([u8; 0]);
#[repr(C)]
pub struct Batch([u8; 0]);

#[repr(C)]
pub struct BatchConfig {
    pub threads: c_int,
    pub data_for_each_world: bool,
}

#[link(name = "libmujoco.so.4.2.0", modifiers = "+verbatim")]
unsafe extern "C" {
    pub fn mj_parseXMLString(
        xml: *const c_char,
        files: *const c_void,
        error: *mut c_char,
        error_size: c_int,
    ) -> *mut Spec;
    pub fn mj_compile(spec: *mut Spec, files: *const c_void) -> *mut Model;
    pub fn mjs_getError(spec: *mut Spec) -> *const c_char;
    pub fn mj_deleteSpec(spec: *mut Spec);
    pub fn mj_deleteModel(model: *mut Model);

    pub fn mj_makeData(model: *const Model) -> *mut Data;
    pub fn mj_deleteData(data: *mut Data);
    pub fn mj_step(model: *const Model, data: *mut Data);

    pub fn mj_kinematics(model: *const Model, data: *mut Data);
    pub fn mj_comPos(model: *const Model, data: *mut Data);
    pub fn mj_comVel(model: *const Model, data: *mut Data);
    pub fn mj_local2Global(
        data: *mut Data,
        position: *mut [f64; 3],
        rows: *mut [f64; 9],
        local_position: *const [f64; 3],
        local_rotation: *const [f64; 4],
        body: c_int,
        same_frame: u8,
    );
    pub fn mj_objectVelocity(
        model: *const Model,
        data: *const Data,
        kind: c_int,
        object: c_int,
        spin_and_velocity: *mut [[f64; 3]; 2],
        is_local: c_int,
    );

    pub fn mjb_makeBatch(
        model: *const Model,
        worlds: c_int,
        config: *const BatchConfig,
        error: *mut c_char,
        error_size: c_int,
    ) -> *mut Batch;
    pub fn mjb_deleteBatch(batch: *mut Batch);
    pub fn mjb_nstate(batch: *const Batch) -> c_int;
    pub fn mjb_stateComponent(batch: *mut Batch, part: c_int, size: *mut c_int) -> *mut f64;
    pub fn mjb_step(
        batch: *mut Batch,
        worlds: *const c_int,
        world_count: c_int,
        steps: c_int,
        stage: c_int,
    ) -> c_int;
    pub fn mjb_getData(batch: *mut Batch, world: c_int, data: *mut Data);
}

/// Room for a message from MuJoCo.
pub struct Message([u8; Self::SIZE as usize]);

impl Message {
    pub const SIZE: c_int = 1024;

    pub fn empty() -> Self {
        Self([0; _])
    }

    pub fn buffer(&mut self) -> *mut c_char {
        self.0.as_mut_ptr().cast()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).trim_end_matches('\0').to_owned()
    }
}
