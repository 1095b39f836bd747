//! Sets as text: Grim's `.set`, with more lines for what EMI's binary sets add.

use std::fmt::Display;
use std::str::FromStr;

use greenroom_core::{Context, Error, Result};

use super::set::{Aim, Light, LightKind, Sector, SectorType, Set, Setup, Shadow};

const SECTOR_TYPES: [(SectorType, &str); 7] = [
    (SectorType::WALK, "walk"),
    (SectorType::FUNNEL, "funnel"),
    (SectorType::CAMERA, "camera"),
    (SectorType::SPECIAL, "special"),
    (SectorType::HOT, "hot"),
    (SectorType::HOT, "chernobyl"),
    (SectorType(0), "unknown"),
];

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)
}

pub fn recognises(bytes: &[u8]) -> bool {
    let lines = without_mark(bytes).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.take(200).find(|line| !line.is_empty() && !line.starts_with(b"#"));
    first.and_then(|line| line.get(..8)).is_some_and(|word| word.eq_ignore_ascii_case(b"section:"))
}

#[derive(Clone, Copy)]
enum Section {
    Colormaps,
    ObjectStates,
    Setups,
    Lights,
    Sectors,
    Shadows,
}

#[derive(Default)]
struct Parser {
    set: Set,
    section: Option<Section>,
    /// How many vertices the last sector says that it has.
    promised_vertices: Option<usize>,
}

pub fn read(bytes: &[u8]) -> Result<Set> {
    let text = greenroom_core::typed_text(bytes)?;
    let mut parser = Parser::default();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim_matches(|c| c <= ' ');
        if !line.is_empty() {
            parser.line(line).within(|| format!("line {number}"))?;
        }
    }
    parser.close_sector()?;
    Ok(parser.set)
}

/// Labels such as the `X:` of a quaternion are passed over.
fn all_numbers<T: FromStr>(text: &str) -> Result<Vec<T>> {
    let words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty() && !word.ends_with(':'));
    words
        .map(|word| word.parse().map_err(|_| Error::damaged(format!("{word:?} is not a fitting number"))))
        .collect()
}

fn numbers<T: FromStr, const N: usize>(text: &str) -> Result<[T; N]> {
    all_numbers(text)?.try_into().map_err(|_| Error::damaged(format!("{text:?} should be {N} numbers")))
}

fn number<T: FromStr>(text: &str) -> Result<T> {
    numbers(text).map(|[number]| number)
}

fn named<T: Copy>(names: &[(T, &str)], word: &str, from_number: fn(u32) -> T) -> Result<T> {
    let found = names.iter().find(|(_, name)| word.to_ascii_lowercase().starts_with(name));
    found.map_or_else(|| number(word).map(from_number), |found| Ok(found.0))
}

fn unknown(key: &str) -> Error {
    Error::damaged(format!("{key:?} has no meaning here"))
}

impl Parser {
    fn line(&mut self, line: &str) -> Result<()> {
        let (key, rest) = line.split_once([' ', '\t']).map_or((line, ""), |(key, rest)| (key, rest.trim()));
        let (key, name) = (key.to_ascii_lowercase(), rest.to_owned());
        let (set, orphan) = (&mut self.set, || unknown(&key));
        match (self.section, key.as_str()) {
            (_, "section:" | "sections:") => {
                self.section = Some(match rest.to_ascii_lowercase().as_str() {
                    "colormaps" => Section::Colormaps,
                    "objectstates" | "object_states" => Section::ObjectStates,
                    "setups" => Section::Setups,
                    "lights" => Section::Lights,
                    "sectors" => Section::Sectors,
                    "shadows" => Section::Shadows,
                    _ => return Err(Error::damaged(format!("there is no section {rest:?}"))),
                });
            }
            (_, "numcolormaps" | "tot_objects" | "numsetups" | "numlights" | "numsectors" | "numshadows") => {
            }
            (Some(Section::Colormaps), "colormap") => set.colormaps.push(name),
            (Some(Section::ObjectStates), "object") => set.object_states.push(name),
            (Some(Section::Setups), "setup" | "name") => set.setups.push(Setup { name, ..Setup::default() }),
            (Some(Section::Setups), _) => setup_line(set.setups.last_mut().ok_or_else(orphan)?, &key, rest)?,
            (Some(Section::Lights), "light") => {
                set.lights.push(Light { name, rotation: [0.0, 0.0, 0.0, 1.0], ..Light::default() });
            }
            (Some(Section::Lights), _) => light_line(set.lights.last_mut().ok_or_else(orphan)?, &key, rest)?,
            (Some(Section::Sectors), "sector") => {
                self.close_sector()?;
                self.set.sectors.push(Sector { name, visible: true, ..Sector::default() });
            }
            (Some(Section::Sectors), "numvertices") => self.promised_vertices = Some(number(rest)?),
            (Some(Section::Sectors), _) => {
                let sector = set.sectors.last_mut().ok_or_else(orphan)?;
                if key.parse::<f32>().is_err() {
                    sector_line(sector, &key, rest)?;
                } else if self.promised_vertices != Some(sector.vertices.len()) {
                    // Rows of numbers past the vertices are the remaster's triangles.
                    sector.vertices.push(numbers(line)?);
                }
            }
            (Some(Section::Shadows), "shadow") => set.shadows.push(Shadow { name, ..Shadow::default() }),
            (Some(Section::Shadows), _) => {
                shadow_line(set.shadows.last_mut().ok_or_else(orphan)?, &key, rest)?
            }
            _ => return Err(orphan()),
        }
        Ok(())
    }

    fn close_sector(&mut self) -> Result<()> {
        match (self.promised_vertices.take(), self.set.sectors.last()) {
            (Some(count), Some(Sector { name, vertices, .. })) if vertices.len() != count => {
                Err(Error::damaged(format!("sector {name} has {} of its {count} vertices", vertices.len())))
            }
            _ => Ok(()),
        }
    }
}

fn setup_line(setup: &mut Setup, key: &str, rest: &str) -> Result<()> {
    match (key, &mut setup.aim) {
        ("background", _) => setup.background = rest.into(),
        ("zbuffer", _) => setup.zbuffer = Some(rest.into()),
        ("position", _) => setup.position = numbers(rest)?,
        ("rotationquat", aim) => *aim = Aim::Rotation(numbers(rest)?),
        ("interest", aim) => *aim = Aim::Interest { point: numbers(rest)?, roll: 0.0 },
        ("roll", Aim::Interest { roll, .. }) => *roll = number(rest)?,
        ("fov", _) => setup.fov = number(rest)?,
        ("nclip", _) => setup.near = number(rest)?,
        ("fclip", _) => setup.far = number(rest)?,
        ("object_art" | "object_z", _) => setup.objects.push(format!("{key}\t{rest}")),
        _ => return Err(unknown(key)),
    }
    Ok(())
}

fn light_line(light: &mut Light, key: &str, rest: &str) -> Result<()> {
    match key {
        "type" => light.kind = named(&LightKind::NAMED, rest, LightKind::from_number)?,
        "position" => light.position = numbers(rest)?,
        "direction" => light.direction = Some(numbers(rest)?),
        "rotationquat" => light.rotation = numbers(rest)?,
        "intensity" => light.intensity = number(rest)?,
        "falloff" => light.falloff = numbers(rest)?,
        "umbraangle" => light.umbra = number(rest)?,
        "penumbraangle" => light.penumbra = number(rest)?,
        "color" => light.colour = numbers::<f32, 3>(rest)?.map(|channel| channel as u8),
        _ => return Err(unknown(key)),
    }
    Ok(())
}

fn sector_line(sector: &mut Sector, key: &str, rest: &str) -> Result<()> {
    match key {
        "id" => sector.id = number(rest)?,
        "type" => sector.kind = named(&SECTOR_TYPES, rest, SectorType)?,
        "default" => sector.visible = !rest.to_ascii_lowercase().ends_with("invisible"),
        "height" => sector.height = number(rest)?,
        "sortplanes" => sector.sort_planes = all_numbers(rest)?.into_iter().skip(1).collect(),
        "vertices:" if rest.is_empty() => {}
        "vertices:" => sector.vertices.push(numbers(rest)?),
        "normal" | "numtris" | "triangles:" => {}
        _ => return Err(unknown(key)),
    }
    Ok(())
}

fn shadow_line(shadow: &mut Shadow, key: &str, rest: &str) -> Result<()> {
    match key {
        "castby" => shadow.light = rest.into(),
        "position" => shadow.point = numbers(rest)?,
        "plane" => shadow.sectors.push(rest.into()),
        "color" => shadow.colour = numbers(rest)?,
        _ => return Err(unknown(key)),
    }
    Ok(())
}

#[derive(Default)]
struct Text(String);

impl Text {
    fn section(&mut self, name: &str, count_key: &str, count: usize) {
        self.0 += &format!("section: {name}\n\t{count_key} {count}\n");
    }

    fn line(&mut self, key: &str, value: impl Display) -> &mut Self {
        self.0 += format!("\t{key}\t{value}").trim_end();
        self.0.push('\n');
        self
    }

    /// Six decimals, as in the games' own files, or more where six would change the number.
    fn floats(&mut self, key: &str, values: &[f32]) -> &mut Self {
        let exact = |value: &f32| Some(format!("{value:.6}")).filter(|text| text.parse() == Ok(*value));
        let texts: Vec<_> =
            values.iter().map(|value| exact(value).unwrap_or_else(|| value.to_string())).collect();
        self.line(key, texts.join("\t"))
    }

    fn colour(&mut self, [red, green, blue]: [u8; 3]) {
        self.line("color", format!("{red} {green} {blue}")).line("", "");
    }
}

fn name_of<T: PartialEq>(names: &[(T, &str)], value: T, number: u32) -> String {
    names.iter().find(|named| named.0 == value).map_or(number.to_string(), |named| named.1.into())
}

pub fn write(set: &Set) -> String {
    let mut text = Text::default();
    text.section("colormaps", "numcolormaps", set.colormaps.len());
    set.colormaps.iter().fold(&mut text, |text, name| text.line("colormap", name));
    if !set.object_states.is_empty() {
        text.section("objectstates", "tot_objects", set.object_states.len());
        set.object_states.iter().fold(&mut text, |text, name| text.line("object", name));
    }
    text.section("setups", "numsetups", set.setups.len());
    for setup in &set.setups {
        text.line("setup", &setup.name).line("background", &setup.background);
        setup.zbuffer.iter().fold(&mut text, |text, name| text.line("zbuffer", name));
        text.floats("position", &setup.position);
        match setup.aim {
            Aim::Rotation(rotation) => text.floats("rotationQuat", &rotation),
            Aim::Interest { point, roll } => text.floats("interest", &point).floats("roll", &[roll]),
        };
        text.floats("fov", &[setup.fov]).floats("nclip", &[setup.near]).floats("fclip", &[setup.far]);
        setup.objects.iter().fold(&mut text, |text, line| text.line(line, "")).line("", "");
    }
    text.section("lights", "numlights", set.lights.len());
    for light in &set.lights {
        text.line("light", &light.name)
            .line("type", name_of(&LightKind::NAMED, light.kind, light.kind.number()));
        text.floats("position", &light.position);
        match light.direction {
            Some(direction) => text.floats("direction", &direction),
            None => text.floats("rotationQuat", &light.rotation).floats("falloff", &light.falloff),
        };
        text.floats("intensity", &[light.intensity]).floats("umbraangle", &[light.umbra]);
        text.floats("penumbraangle", &[light.penumbra]).colour(light.colour);
    }
    text.0 += "section: sectors\n";
    for sector in &set.sectors {
        text.line("sector", &sector.name).line("ID", sector.id);
        text.line("type", name_of(&SECTOR_TYPES, sector.kind, sector.kind.0));
        text.line("default visibility", if sector.visible { "visible" } else { "invisible" });
        text.floats("height", &[sector.height]).line("numvertices", sector.vertices.len());
        if !sector.sort_planes.is_empty() {
            let planes: Vec<_> = sector.sort_planes.iter().map(i32::to_string).collect();
            text.line("sortplanes", format!("{}\t{}", planes.len(), planes.join(",")));
        }
        for (index, vertex) in sector.vertices.iter().enumerate() {
            text.floats(if index == 0 { "vertices:" } else { "\t" }, vertex);
        }
        text.line("", "");
    }
    if !set.shadows.is_empty() {
        text.section("shadows", "numshadows", set.shadows.len());
    }
    for shadow in &set.shadows {
        text.line("shadow", &shadow.name).line("castby", &shadow.light).floats("position", &shadow.point);
        shadow.sectors.iter().fold(&mut text, |text, name| text.line("plane", name)).colour(shadow.colour);
    }
    text.0
}
