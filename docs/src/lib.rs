//! The Saphyre2 manual, whose code the tests compile.
