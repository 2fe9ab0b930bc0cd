//! The Saphyre2 gallery.
