//! Old names, kept until their users have moved to the new ones.

use crate::gltf::{Container, GltfWriter};
use crate::riv::{Loss, RiveWriter};
use reelwright_util::{FrameRate, HeapBytes};

impl GltfWriter {
    #[deprecated = "use HeapBytes::heap_bytes"]
    pub fn weight(&self) -> usize {
        self.heap_bytes()
    }

    #[deprecated = "use finish"]
    pub fn write(self, name: &str, rate: FrameRate, is_binary: bool) -> Vec<u8> {
        let container = [Container::Json, Container::Glb][usize::from(is_binary)];
        self.finish(name, rate, container)
    }
}

impl RiveWriter {
    #[deprecated = "use HeapBytes::heap_bytes"]
    pub fn weight(&self) -> usize {
        self.heap_bytes()
    }
}

impl Loss {
    #[deprecated = "use description and job_path"]
    pub fn told(self) -> (&'static str, &'static str) {
        (self.description(), self.job_path())
    }
}
