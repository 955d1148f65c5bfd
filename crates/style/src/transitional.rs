//! Module paths that other crates have yet to move from.

#[deprecated = "use lightmap"]
pub mod baked {
    pub use crate::lightmap::*;
}

#[deprecated = "use brushwork, and haze for the function of that name"]
pub mod coat {
    pub use crate::brushwork::*;
    pub use crate::haze::*;
}

#[deprecated = "use screen_light, and depth_normals to pack and unpack texels"]
pub mod screen {
    pub use crate::depth_normals::*;
    pub use crate::screen_light::*;
}
