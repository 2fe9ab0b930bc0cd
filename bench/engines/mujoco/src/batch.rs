//! Many worlds in MuJoCo's own way: one model, a row of state for each world, and working memory
//! for each thread.

use std::ffi::c_int;
use std::{ptr, slice};

use bench_runner::{Engine, Result, Worlds};
use bench_scenes::{State, World};

use crate::ffi::*;
use crate::simulation::Mujoco;
use crate::tree;

/// `batch` is live until this is dropped, and has `count` worlds of the model of `reader`.
pub struct Batched {
    batch: *mut Batch,
    count: usize,
    /// Turns a row of state into poses.
    reader: Mujoco,
}

impl Worlds for Batched {
    fn build(worlds: impl ExactSizeIterator<Item = World>, threads: usize) -> Result<Self> {
        let (count, mut worlds) = (worlds.len(), worlds.peekable());
        let reader = Mujoco::build(worlds.peek().ok_or("there is no world")?, 1)?;
        let config = BatchConfig { threads: threads as c_int, data_for_each_world: false };
        let mut error = Message::empty();
        // SAFETY: the model is live and is copied, and the buffer has the size given.
        let batch = unsafe {
            mjb_makeBatch(reader.model, count as c_int, &config, error.buffer(), Message::SIZE)
        };
        if batch.is_null() {
            return Err(error.text().into());
        }
        let mut batched = Self { batch, count, reader };
        for (index, world) in worlds.enumerate() {
            let positions = tree::positions(&batched.reader.nodes, &world)?;
            batched.positions(index).copy_from_slice(&positions);
        }
        Ok(batched)
    }

    fn advance(&mut self, steps: usize) -> Result<()> {
        // SAFETY: the batch is live, and a null list stands for all its worlds.
        match unsafe { mjb_step(self.batch, ptr::null(), 0, steps as c_int, NO_STAGE) } {
            0 => Ok(()),
            failed => Err(format!("{failed} of the worlds failed").into()),
        }
    }

    fn states(&self, world: usize) -> impl ExactSizeIterator<Item = Result<State>> {
        assert!(world < self.count);
        let data = self.reader.data.lock().expect("no thread panics with the data");
        // SAFETY: the batch has this world, the data is of its model, and the lock is held.
        unsafe { mjb_getData(self.batch, world as c_int, *data) };
        drop(data);
        self.reader.states()
    }
}

impl Batched {
    fn positions(&mut self, world: usize) -> &mut [f64] {
        assert!(world < self.count);
        let mut length = 0;
        // SAFETY: the batch has a row for each world, `mjb_nstate` numbers apart, with `length`
        // positions at the same place in each. `&mut self` keeps steps out while it is borrowed.
        unsafe {
            let first = mjb_stateComponent(self.batch, POSITIONS, &mut length);
            let stride = mjb_nstate(self.batch) as usize;
            slice::from_raw_parts_mut(first.add(world * stride), length as usize)
        }
    }
}

impl Drop for Batched {
    fn drop(&mut self) {
        // SAFETY: it is live, and is freed once.
        unsafe { mjb_deleteBatch(self.batch) };
    }
}
