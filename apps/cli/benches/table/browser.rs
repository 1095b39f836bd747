//! The tours in Chromium beside the desktop, and the site's size. `apps/web/tests/speed.js` measures.

use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::Result;
use crate::measure::{GREENROOM, Megabytes, Seconds};
use crate::table::{Row, Target};

#[derive(Deserialize)]
struct Speeds {
    /// An engine, and its seconds in the browser and on the desktop.
    tours: Vec<(String, f64, f64)>,
    gzipped: Megabytes,
}

pub fn tours() -> Result<Vec<Row>> {
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../web/tests/speed.js"));
    let output = node.env("GREENROOM_PROGRAM", GREENROOM).stderr(Stdio::inherit()).output()?;
    let Speeds { tours, gzipped } = serde_json::from_slice(&output.stdout)?;
    let tour = |(engine, browser, desktop)| {
        let what = format!("Browser: the tour of `demo:{engine}`");
        Row::new(what, Seconds(browser), ("Desktop", Seconds(desktop)), Target::AtMost(2.0))
    };
    let size = Row::new(
        "Browser: the site with gzip, less its demos",
        gzipped,
        ("Allowed", Megabytes(5.0)),
        Target::AtMost(1.0),
    );
    Ok(tours.into_iter().map(tour).chain([size]).collect())
}
