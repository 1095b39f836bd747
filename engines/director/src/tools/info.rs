use std::collections::BTreeMap;

use greenroom_core::Result;
use greenroom_core::tools::Info;
use greenroom_files::Game;
use serde_json::{Value, json};

use super::contents::{Entry, Movies};
use super::listing;
use super::needs::Needs;
use crate::format::Movie;

/// A summary of each movie. A lone movie's labels and members are listed too.
pub fn info(game: &Game, start: Option<&str>) -> Result<Info> {
    let (Movies { tree, entries }, mut needs) = (Movies::of(game, start)?, Needs::default());
    let is_alone = entries.len() == 1;
    let (mut lines, mut movies, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for entry in entries {
        match entry.and_then(|entry| Ok((Movie::open(&entry.file)?, entry))) {
            Ok((movie, entry)) => {
                lines.extend(summary(&movie, &entry));
                needs.add(&movie, &tree);
                if is_alone {
                    lines.extend(contents(&movie));
                }
                let mut described = listing::movie(&movie);
                described["projector"] = json!(entry.projector);
                movies.push(described);
            }
            Err(error) => errors.push(error),
        }
    }
    if movies.is_empty() {
        return Err(errors.remove(0));
    }
    lines.extend(needs.lines());
    let errors: Vec<_> = errors.iter().map(ToString::to_string).collect();
    let text = lines.iter().chain(&errors).map(|line| format!("{}\n", line.trim_end())).collect();
    let json = [
        ("movies".to_owned(), Value::from(movies)),
        ("unreadable".to_owned(), errors.into()),
        ("needs".to_owned(), needs.json()),
    ];
    Ok(Info { text, json: json.into_iter().collect() })
}

fn summary(movie: &Movie, entry: &Entry) -> [String; 3] {
    let config = &movie.config;
    let mut kinds = BTreeMap::<_, usize>::new();
    movie.members.values().for_each(|member| *kinds.entry(member.kind.name()).or_default() += 1);
    let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    let protected = if config.protected { ", protected" } else { "" };
    let home = entry.projector.as_ref().map(|path| format!(", in the projector {path}")).unwrap_or_default();
    [
        format!(
            "{}: a Director {} {} ({:?}){protected}{home}",
            movie.path,
            config.version,
            if movie.is_cast() { "cast" } else { "movie" },
            config.platform
        ),
        format!(
            "  stage {}x{}, {} bits; frames: {}, at {} a second",
            config.stage.width(),
            config.stage.height(),
            config.depth,
            movie.score.frame_count(),
            config.tempo
        ),
        format!("  cast: {}", if kinds.is_empty() { "empty".into() } else { kinds.join(", ") }),
    ]
}

fn contents(movie: &Movie) -> Vec<String> {
    let decode = |bytes: &[u8]| movie.config.platform.decode(bytes).replace(char::is_control, " ");
    let labels = movie.labels.iter().map(|label| format!("  {:5}  {}", label.frame, decode(&label.name)));
    let members = movie.members.iter().map(|(slot, member)| {
        let size = member.kind.rect().map(|rect| format!("{}x{}", rect.width(), rect.height()));
        format!(
            "  {:>5}  {:12}  {:9}  {}",
            if slot.library == 1 {
                slot.number.to_string()
            } else {
                format!("{}:{}", slot.library, slot.number)
            },
            member.kind.name(),
            size.unwrap_or_default(),
            decode(&member.name)
        )
    });
    let links = super::check::links(movie).into_iter().map(|link| format!("  {link}"));
    let sections: [(_, Vec<_>); 3] =
        [("Labels", labels.collect()), ("Members", members.collect()), ("Linked files", links.collect())];
    let filled = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    filled.flat_map(|(title, lines)| [format!("\n{title}")].into_iter().chain(lines)).collect()
}
