//! The simulation core of the Saphyre2 physics engine (internal: use s2api).
