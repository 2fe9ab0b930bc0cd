//! Replay pages and the s2 command for the Saphyre2 physics engine.
