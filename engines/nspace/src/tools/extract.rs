//! Levels as glTF, and pictures and sounds as PNG and WAV.

use greenroom_core::Result;
use greenroom_core::tools::{Findings, Job, Progress, Sink};
use greenroom_files::Game;

pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    let mut job = Job::extracting(sink);
    super::convert(game, start, &mut job, progress)?;
    Ok(job.findings)
}
