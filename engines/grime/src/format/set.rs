//! A set: camera setups, lights, sectors and shadows. This is EMI's binary form, `.setb`.

use greenroom_core::{Context, Reader, Result, Writer, limits};

use super::fields::{ReadFields, WriteFields};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Set {
    /// Only Grim's text sets have these two.
    pub colormaps: Vec<String>,
    pub object_states: Vec<String>,
    pub setups: Vec<Setup>,
    pub lights: Vec<Light>,
    pub sectors: Vec<Sector>,
    pub shadows: Vec<Shadow>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub name: String,
    pub background: String,
    pub zbuffer: Option<String>,
    pub position: [f32; 3],
    pub aim: Aim,
    /// Across the picture, in degrees.
    pub fov: f32,
    pub near: f32,
    pub far: f32,
    /// Grim's `object_art` and `object_z` lines.
    pub objects: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// EMI's quaternion, which turns +Z to where the camera looks.
    Rotation([f32; 4]),
    /// Grim's point to look at.
    Interest { point: [f32; 3], roll: f32 },
}

impl Default for Aim {
    fn default() -> Self {
        Self::Rotation([0.0, 0.0, 0.0, 1.0])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LightKind {
    #[default]
    Omni,
    Spot,
    Direct,
    Ambient,
    Other(u32),
}

impl LightKind {
    pub(super) const NAMED: [(Self, &str); 4] =
        [(Self::Omni, "omni"), (Self::Spot, "spot"), (Self::Direct, "direct"), (Self::Ambient, "ambient")];

    pub(super) fn from_number(number: u32) -> Self {
        Self::NAMED.get(number.wrapping_sub(1) as usize).map_or(Self::Other(number), |named| named.0)
    }

    pub(super) fn number(self) -> u32 {
        match self {
            Self::Omni => 1,
            Self::Spot => 2,
            Self::Direct => 3,
            Self::Ambient => 4,
            Self::Other(number) => number,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Light {
    pub name: String,
    pub kind: LightKind,
    pub position: [f32; 3],
    /// Turns -Z to the way towards the light.
    pub rotation: [f32; 4],
    /// What Grim's sets have in place of a rotation.
    pub direction: Option<[f32; 3]>,
    pub intensity: f32,
    pub colour: [u8; 3],
    /// Where the light starts to fade, and where it ends.
    pub falloff: [f32; 2],
    pub umbra: f32,
    pub penumbra: f32,
}

/// A bit mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SectorType(pub u32);

impl SectorType {
    pub const WALK: Self = Self(0x1000);
    pub const FUNNEL: Self = Self(0x1100);
    pub const CAMERA: Self = Self(0x2000);
    pub const SPECIAL: Self = Self(0x4000);
    pub const HOT: Self = Self(0x8000);

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sector {
    pub name: String,
    pub id: i32,
    pub kind: SectorType,
    pub visible: bool,
    /// How far from its plane a point may be. 9000 and more is no limit.
    pub height: f32,
    /// For each setup, the sort order of an actor who stands here.
    pub sort_planes: Vec<i32>,
    pub vertices: Vec<[f32; 3]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shadow {
    pub name: String,
    /// The light that casts it. If there is none of this name, it is cast from `point`.
    pub light: String,
    pub point: [f32; 3],
    /// Where it may fall.
    pub sectors: Vec<String>,
    pub colour: [u8; 3],
}

impl Set {
    /// Reads the binary or the text form.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let set = if super::set_text::recognises(bytes) {
            super::set_text::read(bytes)
        } else {
            Self::read_binary(bytes)
        }?;
        let corners = set.sectors.iter().map(|sector| sector.vertices.len()).max().unwrap_or(0);
        limits::count("corners of a sector", corners, limits::SECTOR_CORNERS)?;
        limits::count("sectors", set.sectors.len(), limits::SECTORS)?;
        limits::count("lights", set.lights.len(), limits::LIGHTS).map(|()| set)
    }

    fn read_binary(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::little(bytes);
        let setups = reader.list(172, read_setup).within(|| "setups")?;
        let lights = reader.list(100, read_light).within(|| "lights")?;
        let sectors = reader.list(25, read_sector).within(|| "sectors")?;
        let shadows =
            if reader.at_end() { Vec::new() } else { reader.list(40, read_shadow).within(|| "shadows")? };
        Ok(Self { setups, lights, sectors, shadows, ..Self::default() })
    }

    /// The binary form, which has no room for what only Grim's sets hold.
    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::little();
        writer.list(&self.setups, |to, setup| {
            let rotation = match setup.aim {
                Aim::Rotation(rotation) => rotation,
                Aim::Interest { .. } => [0.0, 0.0, 0.0, 1.0],
            };
            to.fixed_string(&setup.name, 128).string(&setup.background).floats(&setup.position);
            to.floats(&rotation).floats(&[setup.fov, setup.near, setup.far])
        });
        writer.list(&self.lights, |to, light| {
            to.fixed_string(&light.name, 32).floats(&light.position).floats(&light.rotation);
            to.u32(light.kind.number()).f32(light.intensity).u32(0).wide_colour(&light.colour);
            to.floats(&light.falloff).f32(light.umbra).f32(light.penumbra)
        });
        writer.list(&self.sectors, |to, sector| {
            to.list(&sector.vertices, |to, vertex| to.floats(vertex)).string(&sector.name);
            to.i32(sector.id).u8(sector.visible.into()).u32(sector.kind.0);
            to.list(&sector.sort_planes, |to, &plane| to.i32(plane)).f32(sector.height)
        });
        writer.list(&self.shadows, |to, shadow| {
            to.string(&shadow.name).string(&shadow.light).floats(&shadow.point);
            to.list(&shadow.sectors, |to, name| to.string(name)).u32(0).wide_colour(&shadow.colour)
        });
        writer.finish()
    }
}

fn read_setup(from: &mut Reader) -> Result<Setup> {
    Ok(Setup {
        name: from.fixed_string(128)?,
        background: from.string()?,
        position: from.floats()?,
        aim: Aim::Rotation(from.floats()?),
        fov: from.f32()?,
        near: from.f32()?,
        far: from.f32()?,
        ..Setup::default()
    })
}

fn read_light(from: &mut Reader) -> Result<Light> {
    Ok(Light {
        name: from.fixed_string(32)?,
        position: from.floats()?,
        rotation: from.floats()?,
        direction: None,
        kind: LightKind::from_number(from.u32()?),
        intensity: from.f32()?,
        colour: from.skip(4).and_then(|()| from.wide_colour())?,
        falloff: from.floats()?,
        umbra: from.f32()?,
        penumbra: from.f32()?,
    })
}

fn read_sector(from: &mut Reader) -> Result<Sector> {
    Ok(Sector {
        vertices: from.list(12, Reader::floats)?,
        name: from.string()?,
        id: from.i32()?,
        visible: from.u8()? != 0,
        kind: SectorType(from.u32()?),
        sort_planes: from.list(4, Reader::i32)?,
        height: from.f32()?,
    })
}

fn read_shadow(from: &mut Reader) -> Result<Shadow> {
    Ok(Shadow {
        name: from.string()?,
        light: from.string()?,
        point: from.floats()?,
        sectors: from.list(4, Reader::string)?,
        colour: from.skip(4).and_then(|()| from.wide_colour())?,
    })
}
