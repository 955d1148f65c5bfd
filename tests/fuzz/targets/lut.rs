//! Parses a `.cube` file, and looks colours up in it.

use crate::target::{Target, accepted, texts};
use glam::Vec3;
use reelwright_formats::lut;

pub(super) const TARGET: Target = Target {
    name: "lut",
    run,
    seeds,
    keywords: "LUT_1D_SIZE LUT_3D_SIZE LUT_1D_INPUT_RANGE LUT_3D_INPUT_RANGE DOMAIN_MIN DOMAIN_MAX \
        TITLE LUT_IN_VIDEO_RANGE R;G;B 1e9 -1e9 1e-45",
    mutation: None,
};

fn run(input: &[u8]) -> bool {
    let Some(lut) = accepted(lut::parse("a.cube", &String::from_utf8_lossy(input))) else {
        return false;
    };

    for mut color in [Vec3::ZERO, Vec3::ONE, Vec3::new(0.2, 0.9, 0.5)] {
        if let Some(curves) = &lut.curves {
            color = curves.sample_1d(color);
        }
        if let Some(cube) = &lut.cube {
            color = cube.sample_3d(color);
        }
        assert!(color.is_finite());
    }
    true
}

fn seeds() -> Vec<Vec<u8>> {
    let cube = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
    let shaper = "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 1\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4";
    texts(&[
        &format!("TITLE \"a\"\r\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 2 4\n#\n{cube}"),
        &format!("{shaper}\n0 0 0\n2.5 4 8e0\n{cube}"),
        &format!("LUT_3D_SIZE 3\n{}", "0 .5 1\n".repeat(27)),
        "lut_1d_size 3\rRed;Green;Blue\r;;\r0;0;0\r0,5;1, 2\r1;1;1",
    ])
}
