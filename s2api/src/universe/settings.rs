//! The settings that a Universe has once, whatever its Systems.

use crate::error::mismatch;
use crate::limits::{MAX_LENGTH_SCALE, MAX_SPEED, MIN_LENGTH_SCALE};
use crate::{IntoVec3, Result, ThreadPool, Universe, check};
use glam::DVec3;
use s2core::sim::Settings;
use s2math::lanes::Width;

/// The plane of a Universe in [planar mode](Universe::set_plane).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Plane {
    /// Bodies turn about X.
    YZ,
    /// Bodies turn about Y: a table seen from above, if Y is up.
    XZ,
    /// Bodies turn about Z: a side view, if Y is up.
    XY,
}

/// Settings.
impl Universe {
    /// The acceleration of free fall, in m/s².
    pub fn gravity(&self) -> DVec3 {
        self.settings().gravity
    }

    /// Sets the acceleration of free fall, in m/s².
    pub fn set_gravity(&mut self, gravity: impl IntoVec3) -> Result<()> {
        let gravity = check::vector("gravity", gravity.into_vec3(), MAX_SPEED)?;
        self.core.set_settings(Settings { gravity, ..self.settings() });
        Ok(())
    }

    /// The unit vector that points up in a drawing, and that a [fluid's surface](crate::Fluid::surface)
    /// is square to. It has no bearing on gravity.
    pub fn up(&self) -> DVec3 {
        self.up
    }

    /// Sets the direction that is [`up`](Self::up), in world axes.
    pub fn set_up(&mut self, up: impl IntoVec3) -> Result<()> {
        self.up = check::direction("the up direction", up.into_vec3())?;
        if !self.core.sim().fields().fluids.is_empty() {
            self.fields_changed();
        }
        Ok(())
    }

    /// The size of a typical body, in metres.
    pub fn length_scale(&self) -> f64 {
        self.settings().length_scale
    }

    /// Sets the size of a typical body, in metres; it is 1 by default. Every tolerance in m, m/s or
    /// m/s² is multiplied by it: contact margins, the speeds at which things sleep, bounce and are
    /// pushed apart. Nothing in the scene is resized, and gravity stays as it is.
    pub fn set_length_scale(&mut self, metres: f64) -> Result<()> {
        let length_scale =
            check::range("the length scale", metres, MIN_LENGTH_SCALE, MAX_LENGTH_SCALE)?;
        let mut settings = Settings { length_scale, ..self.settings() };
        if !self.has_bounce_threshold {
            settings.bounce_threshold = Settings::default().bounce_threshold * length_scale;
        }
        self.core.set_settings(settings);
        Ok(())
    }

    /// The plane that dynamic bodies keep to, in planar mode.
    pub fn plane(&self) -> Option<Plane> {
        self.core.plane_normal().map(|normal| [Plane::YZ, Plane::XZ, Plane::XY][normal])
    }

    /// Turns planar mode on, or with `None` off. Every dynamic body, now or later, then moves only
    /// parallel to the plane and turns only about its normal, as if by
    /// [locks](crate::Object::lock_translation). It stays at the depth that it has, and loses the
    /// rest of its velocity. Shapes are still solid, and kinematic Objects still go anywhere.
    pub fn set_plane(&mut self, plane: impl Into<Option<Plane>>) {
        self.core.set_plane_normal(plane.into().map(|plane| plane as usize));
    }

    /// Whether Objects that come to rest may sleep, and so cost nothing until disturbed.
    pub fn allows_sleep(&self) -> bool {
        self.settings().sleeping
    }

    /// Sets whether Objects may sleep; they may by default.
    pub fn allow_sleep(&mut self, allow: bool) {
        self.core.set_settings(Settings { sleeping: allow, ..self.settings() });
    }

    /// The speed of approach under which nothing bounces, in m/s.
    pub fn bounce_threshold(&self) -> f64 {
        self.settings().bounce_threshold
    }

    /// Sets the speed of approach under which nothing bounces, in m/s. Until this is called, it is
    /// 0.5 m/s times the [length scale](Self::set_length_scale).
    pub fn set_bounce_threshold(&mut self, speed: f64) -> Result<()> {
        let bounce_threshold = check::range("the bounce threshold", speed, 0.0, MAX_SPEED)?;
        self.core.set_settings(Settings { bounce_threshold, ..self.settings() });
        self.has_bounce_threshold = true;
        Ok(())
    }

    /// The threads that step this Universe.
    pub fn thread_pool(&self) -> ThreadPool {
        ThreadPool(self.core.sim().pool().clone())
    }

    /// Sets the threads that step this Universe. No result depends on them.
    pub fn set_thread_pool(&mut self, pool: ThreadPool) {
        self.core.set_pool(pool.0);
    }

    /// Uses the widest of the [`simd_widths`] that has at most this many bits, or for `None` the
    /// widest of all. No result depends on it; it is there so that tests can show as much.
    #[doc(hidden)]
    pub fn limit_simd_width(&mut self, bits: Option<u32>) -> Result<()> {
        let widest_within = |bits| {
            let narrow = Width::available().into_iter().filter(|it| it.bits() <= bits);
            let refusal = || mismatch(format_args!("no SIMD width has {bits} bits or fewer"));
            narrow.max_by_key(|width| width.bits()).ok_or_else(refusal)
        };
        let width = bits.map(widest_within).transpose()?;
        self.core.set_settings(Settings { width, ..self.settings() });
        Ok(())
    }
}

/// The SIMD widths that this machine can run, in bits.
#[doc(hidden)]
pub fn simd_widths() -> Vec<u32> {
    Width::available().into_iter().map(Width::bits).collect()
}
