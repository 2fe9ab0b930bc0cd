//! Collision detection: geometry, broad phase, contact manifolds and queries.
