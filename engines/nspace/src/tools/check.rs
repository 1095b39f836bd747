//! Decodes every level, picture and sound.

use greenroom_core::Result;
use greenroom_core::tools::{Findings, Job, Progress};
use greenroom_files::Game;

use super::{convert, published};
use crate::format::Release;

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let mut job = Job::checking();
    if let Some(disc) =
        convert(game, None, &mut job, progress)?.filter(|disc| disc.release == Release::RugratsUs)
    {
        published::check(&disc, &mut job.findings);
    }
    Ok(job.findings)
}
