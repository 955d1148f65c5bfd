//! Directing with verbs: actions, routes, automatic shots, and the library that they play in.

mod by_hand;
mod coverage;
mod defaults;
mod faults;
mod kits;
mod library;
mod random_rooms;
mod refusals;
mod room;
mod verbs;
