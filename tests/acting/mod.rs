//! Feet, hands and eyes go where they should, on any body, and actors act without being asked.

mod belonging;
mod body;
mod dialogue;
mod feelings;
mod feet;
