//! Compiles documents into a show.
