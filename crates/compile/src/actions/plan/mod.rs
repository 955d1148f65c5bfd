//! Plans one action. Each file adds the steps for some verbs to [`Planner`].

mod approach;
mod chairs;
mod doors;
mod entrances;
mod gestures;
mod going;
mod handling;
mod leaning;
mod passing;
mod planner;
mod resting;
mod seat_choice;
mod seats;
mod surfaces;
mod verbs;
mod walking;

pub(super) use going::opened_to_camera_deg;
pub(super) use planner::{Manner, Planner};
