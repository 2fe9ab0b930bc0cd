//! Saphyre2, a real-time 3D physics engine for games, vehicles and robots.
