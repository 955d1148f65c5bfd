//! Cameras that find their subjects, actors that face them, and variants of a job in other shapes.

mod directing;
mod framing;
mod subject;
