//! The part of `check` that seeks a way to an exit and to every quest marker.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::tools::Job;
use greenroom_core::{Result, limits};

use crate::assets::{Library, Site};
use crate::world::flipped;
use crate::world::reach::{Layout, Reach};

/// How many dungeons a warning names.
const EXAMPLES: usize = 3;

/// Its verdicts come from samples, so they only warn.
pub fn check(library: &Library, sites: &[Site], job: &mut Job) -> Result<()> {
    let names = BTreeSet::from_iter(sites.iter().flat_map(Site::placements).map(|placement| placement.name));
    let names = Vec::from_iter(names);
    let layouts = job.each(&names, |name, _| Ok(Layout::of(library, name)))?;
    let layouts = BTreeMap::from_iter(names.iter().zip(layouts));
    let verdicts = job.each(sites, |site, _| {
        let placements = site.placements();
        let blocks = placements
            .iter()
            .map(|placement| Ok((placement, layouts[&placement.name].as_ref().map_err(Clone::clone)?)));
        let blocks =
            limits::count("blocks", placements.len(), limits::LEVEL_BLOCKS).and_then(|()| blocks.collect());
        Ok(blocks.map_or_else(
            |error| vec![format!("no way was sought: {error}")],
            |blocks| faults(site, &Reach::new(blocks)),
        ))
    })?;
    let sound = verdicts.iter().filter(|faults| faults.is_empty()).count();
    let mut sufferers: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (site, faults) in sites.iter().zip(verdicts) {
        faults.into_iter().for_each(|fault| sufferers.entry(fault).or_default().extend([site.key()]));
    }
    for (fault, sites) in sufferers {
        let named = Vec::from_iter(sites.iter().take(EXAMPLES).map(String::as_str)).join(", ");
        let more = sites.len().saturating_sub(EXAMPLES);
        let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
        job.findings.warnings.push(format!("{fault} (in {named}{rest})"));
    }
    if sound > 0 {
        let all = sites.len();
        job.findings
            .notes
            .push(format!("dungeons with a way to an exit and to every quest marker: {sound} of {all}"));
    }
    Ok(())
}

fn faults(site: &Site, reach: &Reach) -> Vec<String> {
    let exit = match reach.comes_to_an_exit() {
        Some(false) => Some("no way leads from the entrance to an exit".into()),
        None if site.place().is_some() => Some("there is no exit".into()),
        _ => None,
    };
    let markers = reach.cut_off().map(|it| {
        let [x, y, z] = flipped(it.local).to_array();
        format!("no way leads to the {} marker at {x} {y} {z} of {}", it.marker.name(), it.block)
    });
    exit.into_iter().chain(markers).collect()
}
