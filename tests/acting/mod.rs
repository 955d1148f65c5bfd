//! Feet, hands and eyes go where they should, on any body.

mod body;
mod feet;
