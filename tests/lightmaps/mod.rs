//! Baked light, against answers that are known another way, and as it shows in pictures.

mod backward_paths;
mod bakes;
mod renders;
mod rooms;
