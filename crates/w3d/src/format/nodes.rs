//! The blocks of the node tree, and the resources of lights.

use greenroom_core::{Reader, Result};
use greenroom_gfx::Vec3;

use super::surfaces::colour_with_alpha;
use super::{floats, rgb, string};
use crate::world::{Camera, Light, LightKind, Visibility};

pub fn light(reader: &mut Reader) -> Result<Light> {
    use LightKind::*;
    let ([kind, flags], [r, g, b, constant, linear, square, spot_angle]) = (reader.array()?, floats(reader)?);
    Ok(Light {
        kind: [Ambient, Directional, Point, Spot].get(usize::from(kind)).copied().unwrap_or(Point),
        colour: rgb(if flags & 1 == 0 { [0.0; 3] } else { [r, g, b] }),
        attenuation: Vec3::new(constant, linear, square),
        is_specular: flags & 2 != 0,
        spot_decays: flags & 4 != 0,
        spot_angle,
    })
}

pub struct ModelNames {
    pub resource: String,
    /// One of the resource's.
    pub shader_list: String,
    pub visibility: Visibility,
    /// For a resource that has no lists.
    pub shader: String,
}

pub fn model(reader: &mut Reader) -> Result<ModelNames> {
    use Visibility::*;
    let (resource, shader_list) = (string(reader)?, string(reader)?);
    let visibility = [Neither, Front, Back, Both][reader.u32()? as usize & 3];
    Ok(ModelNames { resource, shader_list, visibility, shader: string(reader).unwrap_or_default() })
}

pub fn camera(reader: &mut Reader, is_early: bool) -> Result<Camera> {
    let flags = if is_early { 0 } else { reader.u32()? };
    let [hither, yon, field_of_view] = floats(reader)?;
    let mut camera =
        Camera { hither, yon, field_of_view, is_orthographic: flags & 1 != 0, ..Camera::default() };
    if !is_early {
        // The viewport, and which buffers are cleared.
        reader.skip(20)?;
        camera.clear_colour = colour_with_alpha(reader)?;
        // What depth and stencil are cleared to, the root node, and a target.
        reader.skip(24).and_then(|()| string(reader)).and_then(|_| string(reader))?;
        camera.ortho_height = reader.f32()?;
    }
    Ok(camera)
}
