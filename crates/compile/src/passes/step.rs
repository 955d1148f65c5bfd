//! A pass graph (a scene's render graph) that is checked, sorted and ready to run.

use super::op::{Op, Wire};
use super::wiring::Input;

/// One node, in a list in which every node follows its inputs.
#[derive(Clone, Debug)]
pub struct Step {
    pub id: String,
    pub op: Op,
    /// Each source is the index of an earlier step.
    pub inputs: Vec<Input>,
    /// Its place among the nodes as they were written.
    pub(super) written_index: usize,
}

impl Step {
    /// The indices of the steps that are wired to a port.
    pub fn wired_to(&self, port: Wire) -> impl Iterator<Item = usize> + '_ {
        let inputs = self.inputs.iter().filter(move |input| input.port == port);
        inputs.map(|input| input.source)
    }
}
