//! A dungeon as glTF, or the game's files in open formats.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use greenroom_audio::wav;
use greenroom_core::tools::{Findings, Job, Progress, Sink};
use greenroom_core::{Context, Result, locked};
use greenroom_files::{Game, Span};
use greenroom_gfx::{Palette, Rgb, png};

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
    /// One for each thread, with the textures that it has decoded.
    idle_exporters: Mutex<Vec<Exporter<'a>>>,
    palette: Palette,
}

pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    let library = &crate::title::library(game)?;
    let (idle_exporters, palette) = (Mutex::new(vec![Exporter::new(library)]), Skins::new(library).palette);
    let work = Extraction { library, idle_exporters, palette };
    let (mut job, mut problems) = (Job::extracting(sink), Vec::new());
    if start.is_some() || names_a_site(library) {
        if let Some((name, Entry { kind: Kind::Location, .. })) = library.named() {
            library.decode(name, json::read_location)?;
        }
        let site = Atlas::read(library).find(start)?;
        let manager = created(library, &site)?;
        let file = work.export(|exporter| exporter.dungeon(manager.dungeon()));
        write(&mut job, &format!("{}.glb", site.name().replace('/', " ")), file)?;
        problems = manager.problems;
    } else {
        job.each_step(
            &subjects(library),
            progress,
            |subject| subject.0.into(),
            |&(name, entry), job| work.file(job, name, entry),
        )?;
    }
    let exporters = work.idle_exporters.into_inner().unwrap_or_else(PoisonError::into_inner);
    problems.extend(exporters.into_iter().flat_map(Exporter::problems));
    job.findings.warnings.extend(BTreeSet::from_iter(problems.iter().map(ToString::to_string)));
    Ok(job.findings)
}

/// What cannot be decoded is noted. Only a failure to write ends the work.
fn write(job: &mut Job, path: &str, contents: Result<Vec<u8>>) -> Result<()> {
    job.findings.note(contents).map_or(Ok(()), |contents| job.write(path, &contents))
}

impl Extraction<'_> {
    fn export(&self, export: impl FnOnce(&mut Exporter) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let idle = || locked(&self.idle_exporters);
        let exporter = idle().pop();
        let mut exporter = exporter.unwrap_or_else(|| Exporter::new(self.library));
        let file = export(&mut exporter);
        idle().push(exporter);
        file
    }

    fn file(&self, job: &mut Job, name: &str, entry: &Entry) -> Result<()> {
        let library = self.library;
        match &entry.kind {
            Kind::Archive => self.archive(job, name, &entry.file.data),
            Kind::Packed => {
                let members = packed::members(&entry.file.data).in_file(name);
                for member in job.findings.note(members).unwrap_or_default() {
                    let Some(bytes) = job.findings.note(member.read().in_file(name)) else { continue };
                    job.write(&format!("{name}/{}", member.name), &bytes)?;
                    let inner = member.name.to_ascii_uppercase();
                    if Kind::of_name(&inner) == Some(Kind::Archive) && library.file(&inner).is_none() {
                        self.archive(job, &inner, &bytes.into())?;
                    }
                }
                Ok(())
            }
            &Kind::Textures(archive) => self.textures(job, name, archive),
            Kind::Palette => {
                let picture = library.decode(name, |bytes| png::encode_palette(&palette::read(bytes)?));
                write(job, &format!("palettes/{name}.png"), picture)
            }
            Kind::Climate => {
                let greys = (0..=255u8).map(|index| index.saturating_sub(223).saturating_mul(28));
                let greys = greys.map(|grey| Rgb::new(grey, grey, grey)).collect();
                write(
                    job,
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
                write(job, "TEXT.txt", texts.map(String::into_bytes))
            }
            &Kind::Mesh(id) => self.mesh(job, id, library.mesh(id)),
            Kind::Block(_) => self.block(job, name, library.block(name)),
            Kind::Location | Kind::Rules => write(job, entry.file.name(), entry.file.read()),
        }
    }

    fn mesh(&self, job: &mut Job, id: MeshId, mesh: Result<Mesh>) -> Result<()> {
        let file = mesh.and_then(|mesh| self.export(|exporter| exporter.lone_mesh(&Shape::new(id, &mesh))));
        write(job, &format!("models/{id}.glb"), file)
    }

    fn block(&self, job: &mut Job, name: &str, block: Result<rdb::Block>) -> Result<()> {
        write(job, &format!("blocks/{name}.json"), block.map(|block| json::write_block(name, &block)))
    }

    fn archive(&self, job: &mut Job, name: &str, data: &Span) -> Result<()> {
        let Some(archive) = job.findings.note(Archive::open(data).in_file(name)) else { return Ok(()) };
        job.each(&Vec::from_iter(archive.records.iter().enumerate()), |&(index, record), job| {
            let (key, is_first) = (&record.key, archive.position(&record.key) == Some(index));
            let Some(bytes) = job.findings.note(record.data.read_all().in_file(name)) else { return Ok(()) };
            let stem = if is_first { key.to_string() } else { format!("{key} (record {index})") };
            job.write(&format!("{name}/{stem}"), &bytes)?;
            match key {
                _ if name == kind::SOUNDS && !bytes.is_empty() => {
                    job.write(&format!("sounds/{stem}.wav"), &wav::encode(&sound::read(&bytes)))?;
                }
                &Key::Number(id) if name == kind::MESHES && is_first => {
                    self.mesh(
                        job,
                        MeshId(id),
                        Mesh::read(&bytes).within(|| format!("mesh {id}")).in_file(name),
                    )?;
                }
                Key::Name(block)
                    if block.ends_with(".RDB") && is_first && self.library.file(block).is_none() =>
                {
                    self.block(job, block, rdb::Block::read(&bytes).within(|| block).in_file(name))?;
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(())
    }

    fn textures(&self, job: &mut Job, name: &str, archive: u16) -> Result<()> {
        let records = match self.library.decode(name, texture::read) {
            _ if archive < 2 => return Ok(()),
            Err(error) if texture::UNREADABLE.contains(&archive) => {
                job.findings.warnings.push(error.to_string());
                return Ok(());
            }
            records => job.findings.note(records).unwrap_or_default(),
        };
        job.each(&Vec::from_iter(records.iter().enumerate()), |&(index, record), job| {
            for (number, frame) in
                record.frames.iter().enumerate().filter(|(_, frame)| !frame.pixels().is_empty())
            {
                let picture = png::encode_indexed(frame, &self.palette, Some(0));
                write(job, &format!("textures/{archive:03}_{index}-{number}.png"), picture)?;
            }
            Ok(())
        })?;
        Ok(())
    }
}
