//! A dungeon as glTF, or the game's files in open formats.

use std::collections::BTreeSet;

use greenroom_audio::wav;
use greenroom_core::tools::{Findings, Progress, Sink};
use greenroom_core::{Context, Result};
use greenroom_files::{Game, Span};
use greenroom_gfx::{Palette, Rgb, Surface, png};

use super::scene::Exporter;
use super::{created, names_a_site, subjects};
use crate::assets::kind::{self, Kind};
use crate::assets::{Atlas, Entry, Library};
use crate::draw::skins::Skins;
use crate::format::arch3d::Mesh;
use crate::format::bsa::{Archive, Key};
use crate::format::{MeshId, climate, json, packed, palette, rdb, sound, text, texture};
use crate::world::Shape;

struct Extraction<'a> {
    library: &'a Library,
    sink: &'a dyn Sink,
    exporter: Exporter<'a>,
    palette: Palette,
    findings: Findings,
}

pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    let library = &crate::engine::library(game)?;
    let (exporter, palette) = (Exporter::new(library), Skins::new(library).palette);
    let mut work = Extraction { library, sink, exporter, palette, findings: Findings::default() };
    let mut problems = Vec::new();
    if start.is_some() || names_a_site(library) {
        if let Some((name, Entry { kind: Kind::Location, .. })) = library.named() {
            library.decode(name, json::read_location)?;
        }
        let site = Atlas::read(library).find(start)?;
        let manager = created(library, &site)?;
        let file = work.exporter.dungeon(manager.dungeon());
        work.write(&format!("{}.glb", site.name().replace('/', " ")), file)?;
        problems = manager.problems;
    } else {
        let subjects = subjects(library);
        progress.add_work(subjects.len());
        for (name, entry) in subjects {
            work.file(name, entry)?;
            progress.step_done(name);
        }
    }
    let warnings = problems.into_iter().chain(work.exporter.problems()).map(|error| error.to_string());
    work.findings.warnings.extend(BTreeSet::from_iter(warnings));
    Ok(work.findings)
}

impl Extraction<'_> {
    /// What cannot be decoded is noted. Only a failure to write ends the work.
    fn write(&mut self, path: &str, contents: Result<Vec<u8>>) -> Result<()> {
        self.findings.note(contents).map_or(Ok(()), |contents| self.sink.write(path, &contents))
    }

    fn file(&mut self, name: &str, entry: &Entry) -> Result<()> {
        let library = self.library;
        match &entry.kind {
            Kind::Archive => self.archive(name, &entry.file.data),
            Kind::Packed => {
                let members = packed::members(&entry.file.data).in_file(name);
                for member in self.findings.note(members).unwrap_or_default() {
                    let Some(bytes) = self.findings.note(member.read().in_file(name)) else { continue };
                    self.sink.write(&format!("{name}/{}", member.name), &bytes)?;
                    let inner = member.name.to_ascii_uppercase();
                    if Kind::of_name(&inner) == Some(Kind::Archive) && library.file(&inner).is_none() {
                        self.archive(&inner, &bytes.into())?;
                    }
                }
                Ok(())
            }
            &Kind::Textures(archive) => self.textures(name, archive),
            Kind::Palette => {
                let swatches = Surface::from_fn(16, 16, |x, y| (16 * y + x) as u8);
                let picture = library
                    .decode(name, |bytes| png::encode_indexed(&swatches, &palette::read(bytes)?, None));
                self.write(&format!("palettes/{name}.png"), picture)
            }
            Kind::Climate => {
                let greys = (0..=255u8).map(|index| index.saturating_sub(223).saturating_mul(28));
                let greys = greys.map(|grey| Rgb::new(grey, grey, grey)).collect();
                self.write(
                    "CLIMATE.png",
                    library.decode(name, |bytes| png::encode_indexed(&climate::read(bytes)?, &greys, None)),
                )
            }
            Kind::Texts => {
                let entry =
                    |(id, variants): (u16, Vec<String>)| format!("[{id}]\n{}\n\n", variants.join("\n--\n"));
                let texts = library
                    .decode(name, text::read)
                    .map(|texts| texts.into_iter().map(entry).collect::<String>());
                self.write("TEXT.txt", texts.map(String::into_bytes))
            }
            &Kind::Mesh(id) => self.mesh(id, library.mesh(id)),
            Kind::Block(_) => self.block(name, library.block(name)),
            Kind::Location | Kind::Rules => self.write(entry.file.name(), entry.file.read()),
        }
    }

    fn mesh(&mut self, id: MeshId, mesh: Result<Mesh>) -> Result<()> {
        let file = mesh.and_then(|mesh| self.exporter.lone_mesh(&Shape::new(id, &mesh)));
        self.write(&format!("models/{id}.glb"), file)
    }

    fn block(&mut self, name: &str, block: Result<rdb::Block>) -> Result<()> {
        self.write(&format!("blocks/{name}.json"), block.map(|block| json::write_block(name, &block)))
    }

    fn archive(&mut self, name: &str, data: &Span) -> Result<()> {
        let Some(archive) = self.findings.note(Archive::open(data).in_file(name)) else { return Ok(()) };
        for (index, record) in archive.records.iter().enumerate() {
            let (key, is_first) = (&record.key, archive.position(&record.key) == Some(index));
            let Some(bytes) = self.findings.note(record.data.read_all().in_file(name)) else { continue };
            let stem = if is_first { key.to_string() } else { format!("{key} (record {index})") };
            self.sink.write(&format!("{name}/{stem}"), &bytes)?;
            match key {
                _ if name == kind::SOUNDS && !bytes.is_empty() => {
                    self.sink.write(&format!("sounds/{stem}.wav"), &wav::encode(&sound::read(&bytes)))?;
                }
                &Key::Number(id) if name == kind::MESHES && is_first => {
                    self.mesh(MeshId(id), Mesh::read(&bytes).within(|| format!("mesh {id}")).in_file(name))?;
                }
                Key::Name(block)
                    if block.ends_with(".RDB") && is_first && self.library.file(block).is_none() =>
                {
                    self.block(block, rdb::Block::read(&bytes).within(|| block).in_file(name))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn textures(&mut self, name: &str, archive: u16) -> Result<()> {
        let records = match self.library.decode(name, texture::read) {
            _ if archive < 2 => return Ok(()),
            Err(error) if texture::UNREADABLE.contains(&archive) => {
                self.findings.warnings.push(error.to_string());
                return Ok(());
            }
            records => self.findings.note(records).unwrap_or_default(),
        };
        for (index, record) in records.iter().enumerate() {
            for (number, frame) in
                record.frames.iter().enumerate().filter(|(_, frame)| !frame.pixels().is_empty())
            {
                let picture = png::encode_indexed(frame, &self.palette, Some(0));
                self.write(&format!("textures/{archive:03}_{index}-{number}.png"), picture)?;
            }
        }
        Ok(())
    }
}
