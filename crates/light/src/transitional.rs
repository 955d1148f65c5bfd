//! Former names, kept until their users have moved.

use glam::Vec3;
use reelwright_draw::Texture;

#[deprecated = "use BakeOptions"]
pub type Workshop<'a> = crate::BakeOptions<'a>;
#[deprecated = "use BakeInput"]
pub type Recipe = crate::BakeInput;
#[deprecated = "use Irradiance"]
pub type Radiance = crate::Irradiance;
#[deprecated = "use Texel"]
pub type Site = crate::Texel;

#[deprecated = "use blend_atlases"]
pub fn mixed(from: &Texture, to: &Texture, share: f32) -> Texture {
    crate::blend_atlases(from, to, share)
}

impl crate::Tracer {
    #[deprecated = "use first_hit"]
    pub fn first(&self, from_m: Vec3, direction: Vec3, reach_m: f32) -> Option<crate::Hit> {
        self.first_hit(from_m, direction, reach_m)
    }
}

impl crate::Irradiance {
    #[deprecated = "use texels"]
    pub fn sites(&self) -> &[crate::Texel] {
        self.texels()
    }
}
