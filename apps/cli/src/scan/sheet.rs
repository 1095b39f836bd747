//! The contact sheet: one page that works from disk. All that comes from a game is escaped.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use html_escape::encode_quoted_attribute as escaped;

use super::outcome::{Outcome, Standing};

fn card(outcome: &Outcome) -> String {
    let Outcome { path, verdict, title, engine, version, causes, missing_features, pictures, input, .. } =
        outcome;
    let pictures: String =
        pictures.iter().map(|it| format!(r#"<img loading="lazy" alt="" src="{}">"#, escaped(it))).collect();
    let causes: String = causes.iter().map(|cause| format!("<li>{}</li>", escaped(cause))).collect();
    let kind = Vec::from_iter(engine.iter().chain(version).map(String::as_str)).join(" ");
    let missing = (!missing_features.is_empty())
        .then(|| format!("<p>Not built: {}</p>", escaped(&missing_features.join(", "))));
    let replay =
        input.as_ref().map(|it| format!(r#"<p><a href="{}">The input that shows it</a></p>"#, escaped(it)));
    let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
    format!(
        r#"<article class="{verdict}"><div>{pictures}</div><section><h2><b>{verdict}</b> {}</h2><p>{} · {}</p><ul>{causes}</ul>{}{}</section></article>
"#,
        escaped(title.as_deref().unwrap_or(&name)),
        escaped(path),
        escaped(&kind),
        missing.unwrap_or_default(),
        replay.unwrap_or_default(),
        verdict = verdict.name(),
    )
}

/// Each missing feature, with the games that are stuck on or with it and all that use it.
fn ranking(outcomes: &[Outcome]) -> String {
    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    for outcome in outcomes {
        for feature in &outcome.missing_features {
            let (stops, uses) = counts.entry(feature).or_default();
            (*stops, *uses) = (*stops + usize::from(outcome.verdict == Standing::Stuck), *uses + 1);
        }
    }
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_by_key(|&(_, counts)| Reverse(counts));
    let row =
        |(name, (stops, uses)): (&String, _)| format!("<tr><td>{}<td>{stops}<td>{uses}\n", escaped(name));
    ranked.into_iter().map(row).collect()
}

pub(super) fn page(collection: &Path, outcomes: &[Outcome]) -> String {
    let choice = |verdict: Standing| {
        let (name, count) = (verdict.name(), outcomes.iter().filter(|it| it.verdict == verdict).count());
        format!(r#"<label><input type="checkbox" value="{name}" checked> {name} ({count})</label>"#)
    };
    format!(
        include_str!("sheet.html"),
        title = escaped(&collection.to_string_lossy()),
        style = include_str!("sheet.css"),
        script = include_str!("sheet.js"),
        choices = Standing::ALL.map(choice).concat(),
        ranking = ranking(outcomes),
        cards = outcomes.iter().map(card).collect::<String>(),
    )
}
