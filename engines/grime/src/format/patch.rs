//! PatchR 2.0: a binary patch that knows its target by size and hash.

use greenroom_core::{Context, Error, Reader, Result, Writer, limits};
use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};

use super::fields::{ReadFields, WriteFields};
use super::gzip;

const MAGIC: &[u8] = b"PATR";
const MERGED_STREAMS: u32 = 1;
const GZIPPED_CONTROL: u32 = 2;
const HASHED_BYTES: usize = 5000;
const STEP_BYTES: usize = 12;

/// The file that a patch is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub size: usize,
    /// Of the first 5,000 bytes only.
    pub md5: [u8; 16],
}

impl Target {
    pub fn of(bytes: &[u8]) -> Self {
        Self { size: bytes.len(), md5: md5::compute(&bytes[..bytes.len().min(HASHED_BYTES)]).0 }
    }

    pub(crate) fn md5_text(&self) -> String {
        format!("{:x}", md5::Digest(self.md5))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// Bytes of the old file to take, each XORed with a byte of the difference stream.
    pub copy: u32,
    /// Bytes of the extra stream to take next.
    pub insert: u32,
    /// How far to move in the old file after that.
    pub jump: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    pub target: Target,
    pub steps: Vec<Step>,
    pub difference: Vec<u8>,
    pub extra: Vec<u8>,
}

/// Whether this is a patch, of this format or of the text format before it.
pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || is_text_patch(bytes)
}

/// The format of early 2012, which is listed and extracted but not applied.
pub(crate) fn is_text_patch(bytes: &[u8]) -> bool {
    let mut lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"#"));
    first
        .and_then(|line| line.get(..5))
        .is_some_and(|word| [b"PATCH", b"BEGIN"].iter().any(|start| word.eq_ignore_ascii_case(*start)))
}

impl Patch {
    /// Reads no more than the header.
    pub(crate) fn target_of(bytes: &[u8]) -> Result<Target> {
        Self::header(&mut Reader::little(bytes)).map(|(_, target)| target)
    }

    fn header(reader: &mut Reader) -> Result<(u32, Target)> {
        if is_text_patch(reader.rest()) {
            return Err(Error::unsupported("a patch in the old text format"));
        }
        if reader.bytes(4)? != MAGIC {
            return Err(Error::damaged("not a PatchR file: it does not start with PATR"));
        }
        match (reader.u16()?, reader.u16()?) {
            (2, 0) => Ok((reader.u32()?, Target { md5: reader.array()?, size: reader.count()? })),
            (major, minor) => Err(Error::unsupported(format!("PatchR version {major}.{minor}"))),
        }
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::little(bytes);
        let (flags, target) = Self::header(&mut reader)?;
        let new_size = limits::file_bytes(reader.u32()?.into())?;
        let lengths = [reader.count()?, reader.count()?, reader.count()?];
        let mut stream = |index: usize, gzipped: bool, limit: usize| match reader.bytes(lengths[index])? {
            bytes if gzipped && !bytes.is_empty() => gzip::decompress(bytes, limit),
            bytes => Ok(bytes.to_vec()),
        };
        let most_steps = (new_size + 1024).saturating_mul(STEP_BYTES).min(limits::FILE_BYTES);
        let control = stream(0, flags & GZIPPED_CONTROL != 0, most_steps).within(|| "the control stream")?;
        let mut difference = stream(1, true, new_size + 1).within(|| "the difference stream")?;
        let mut extra = stream(2, true, new_size + 1).within(|| "the extra stream")?;
        let steps = Reader::little(&control).records(control.len() / STEP_BYTES, STEP_BYTES, |step| {
            Ok(Step { copy: step.u32()?, insert: step.u32()?, jump: step.i32()? })
        })?;
        if flags & MERGED_STREAMS != 0 {
            (difference, extra) = unmerge(&steps, &difference).within(|| "the merged stream")?;
        }
        let patch = Self { target, steps, difference, extra };
        let total =
            |field: fn(&Step) -> u32| patch.steps.iter().map(|step| u64::from(field(step))).sum::<u64>();
        if !control.len().is_multiple_of(STEP_BYTES)
            || total(|step| step.copy) != patch.difference.len() as u64
            || total(|step| step.insert) != patch.extra.len() as u64
            || patch.new_size() != new_size
        {
            return Err(Error::damaged("the patch's steps do not add up to its streams and its new size"));
        }
        Ok(patch)
    }

    pub(crate) fn new_size(&self) -> usize {
        self.difference.len() + self.extra.len()
    }

    pub(crate) fn apply(&self, old: &[u8]) -> Result<Vec<u8>> {
        let given = Target::of(old);
        if given != self.target {
            return Err(Error::invalid(format!(
                "the patch is for another file: one of {} bytes with MD5 {}, not {} bytes with MD5 {}",
                self.target.size,
                self.target.md5_text(),
                given.size,
                given.md5_text()
            )));
        }
        let mut new = Vec::with_capacity(self.new_size());
        let (mut difference, mut extra) = (Reader::little(&self.difference), Reader::little(&self.extra));
        let mut position = 0i64;
        for step in &self.steps {
            let masks = difference.bytes(step.copy as usize)?;
            if !masks.is_empty() {
                let source =
                    usize::try_from(position).ok().and_then(|start| old.get(start..)?.get(..masks.len()));
                let source = source.ok_or_else(|| Error::damaged("the patch reads outside the old file"))?;
                new.extend(source.iter().zip(masks).map(|(byte, mask)| byte ^ mask));
            }
            new.extend_from_slice(extra.bytes(step.insert as usize)?);
            position += i64::from(step.copy) + i64::from(step.jump);
        }
        Ok(new)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut control = Writer::little();
        self.steps.iter().fold(&mut control, |to, step| to.u32(step.copy).u32(step.insert).i32(step.jump));
        let streams =
            [smallest_gzip(&control.finish()), smallest_gzip(&self.difference), smallest_gzip(&self.extra)];
        let mut writer = Writer::little();
        writer.bytes(MAGIC).u16(2).u16(0).u32(GZIPPED_CONTROL).bytes(&self.target.md5);
        writer.count(self.target.size).count(self.new_size());
        streams.iter().fold(&mut writer, |writer, stream| writer.count(stream.len()));
        streams.iter().fold(&mut writer, |writer, stream| writer.bytes(stream));
        writer.finish()
    }
}

fn unmerge(steps: &[Step], merged: &[u8]) -> Result<(Vec<u8>, Vec<u8>)> {
    let (mut merged, mut difference, mut extra) = (Reader::little(merged), Vec::new(), Vec::new());
    for step in steps {
        difference.extend_from_slice(merged.bytes(step.copy as usize)?);
        extra.extend_from_slice(merged.bytes(step.insert as usize)?);
    }
    Ok((difference, extra))
}

/// A difference stream is mostly zeros, where coding runs alone is faster and smaller than searching.
fn smallest_gzip(plain: &[u8]) -> Vec<u8> {
    let deflate = |strategy: CompressionStrategy| {
        let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(9, 0, strategy as i32));
        let mut deflated = Vec::new();
        compress_to_output(&mut compressor, plain, TDEFLFlush::Finish, |bytes| {
            deflated.extend_from_slice(bytes);
            true
        });
        deflated
    };
    let runs = deflate(CompressionStrategy::RLE);
    let sparse = plain.len() > 1 << 20 && runs.len() < plain.len() / 200;
    let searched = (!sparse).then(|| deflate(CompressionStrategy::Default));
    gzip::wrap(plain, &searched.filter(|searched| searched.len() < runs.len()).unwrap_or(runs))
}
