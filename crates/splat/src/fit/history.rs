//! What a fit remembers about each splat, apart from its parameters and the optimiser's moments.

use bytemuck::{Pod, Zeroable};

/// One splat's history. Checkpoints hold it as it lies in memory, so the layout must not change.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SplatHistory {
    /// How many steps have moved the splat since it was made or split.
    pub updates: u32,
    /// The sum of the magnitudes of its pixels' gradients since splats were last split. It is high
    /// where the gradients of different pixels conflict, so that two splats would fit better than
    /// one.
    pub split_priority: f32,
    /// One over its distance from the closest camera that has moved it.
    pub max_inverse_distance: f32,
}

impl SplatHistory {
    /// Notes one step, whose camera was `distance` away from the splat.
    pub fn record_step(&mut self, absolute_gradient: f32, distance: f32) {
        self.updates += 1;
        self.split_priority += absolute_gradient;
        self.max_inverse_distance = self.max_inverse_distance.max(1.0 / distance);
    }
}
