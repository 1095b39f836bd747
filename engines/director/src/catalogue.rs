//! What is known of particular games. `catalogue.tsv` says what its columns are.

use crate::page::Parameters;

pub(crate) struct Entry {
    pub title: &'static str,
    pub start: Option<&'static str>,
    pub parameters: Parameters,
}

pub(crate) fn entry(fingerprint: u64) -> Option<Entry> {
    let key = format!("{fingerprint:016x}\t");
    let row = include_str!("catalogue.tsv").lines().find_map(|line| line.strip_prefix(&key))?;
    let mut columns = row.split('\t');
    let (title, start) = (columns.next()?, columns.next().filter(|start| !start.is_empty()));
    let parameters = columns.next().unwrap_or_default().split(' ').filter_map(|pair| pair.split_once('='));
    Some(Entry {
        title,
        start,
        parameters: parameters.map(|(name, value)| (name.into(), value.into())).collect(),
    })
}
