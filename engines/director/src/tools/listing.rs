//! A movie's tables as JSON and as text. Users read these, so the names here stay as they are.

use serde_json::{Value, json};

use crate::format::{
    Cell, CellType, Colour, Frame, Member, MemberRef, Movie, Platform, Score, SpanId, Tempo,
};

pub fn movie(movie: &Movie) -> Value {
    let (config, platform) = (&movie.config, movie.config.platform);
    let labels = movie
        .labels
        .iter()
        .map(|label| json!({ "frame": label.frame, "name": platform.decode(&label.name) }));
    json!({
        "path": movie.path,
        "version": config.version.to_string(),
        "platform": word(platform),
        "protected": config.protected,
        "width": config.stage.width(),
        "height": config.stage.height(),
        "depth": config.depth,
        "stage_colour": colour(config.stage_colour),
        "palette": config.palette.number(),
        "tempo": config.tempo,
        "frames": movie.score.frame_count(),
        "libraries": movie.libraries.iter().map(|it| json!({ "name": platform.decode(&it.name), "file": platform.decode(&it.path) })).collect::<Value>(),
        "labels": labels.collect::<Value>(),
        "members": movie.members.iter().map(|(slot, each)| member(*slot, each, platform)).collect::<Value>(),
    })
}

/// An index, or `#rrggbb`.
fn colour(colour: Colour) -> Value {
    match colour {
        Colour::Index(index) => index.into(),
        Colour::Rgb(rgb) => format!("#{:02x}{:02x}{:02x}", rgb.r, rgb.g, rgb.b).into(),
    }
}

fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn member(slot: MemberRef, member: &Member, platform: Platform) -> Value {
    let mut value = crate::members::of(&member.kind).details(&member.kind);
    value["number"] = slot.number.into();
    value["library"] = slot.library.into();
    value["type"] = member.kind.name().into();
    value["name"] = platform.decode(&member.name).into();
    if let Some(rect) = member.kind.rect() {
        (value["width"], value["height"]) = (rect.width().into(), rect.height().into());
    }
    if let Some(link) = &member.link {
        value["link"] = platform.decode(&link.file).into();
    }
    value
}

/// A line for each frame's effects, and one for each channel that differs from the frame before.
pub fn score(score: &Score, label: impl Fn(u32) -> Option<String>) -> String {
    let mut text = String::from("# Under each frame stand the channels that change in it.\n");
    let mut before = vec![None; score.channel_count()];
    for (number, frame) in (1..).zip(score.frames()) {
        let label = label(number).map(|label| format!(" {label:?}")).unwrap_or_default();
        text += &format!("frame {number}{label}{}{}\n", effects(&frame), behaviours(score, frame.span, true));
        for ((channel, cell), before) in (1..).zip(&frame.cells).zip(&mut before) {
            let now = Some(*cell).filter(|cell| cell.kind != CellType::EMPTY);
            if std::mem::replace(before, now) != now {
                text += &format!(
                    "  {channel:2}: {}\n",
                    now.map_or("empty".into(), |cell| sprite(cell) + &behaviours(score, cell.span, false))
                );
            }
        }
    }
    text
}

/// The frame's script is named already, so only its parameters are added.
fn behaviours(score: &Score, span: SpanId, is_of_frame: bool) -> String {
    after_commas(score.behaviours(span).filter(|it| !is_of_frame || !it.parameters.is_empty()).map(
        |behaviour| {
            Some(
                format!("behaviour {} {}", behaviour.script, String::from_utf8_lossy(behaviour.parameters))
                    .trim_end()
                    .into(),
            )
        },
    ))
}

fn after_commas(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().map(|part| format!(", {part}")).collect()
}

fn effects(frame: &Frame) -> String {
    let sound = |channel: usize| frame.sounds[channel - 1].map(|sound| format!("sound {channel}: {sound}"));
    after_commas([
        frame.script.map(|script| format!("script {}", script.number)),
        frame.tempo.map(|tempo| match tempo {
            Tempo::FramesPerSecond(rate) => format!("tempo {rate}"),
            Tempo::WaitSeconds(seconds) => format!("wait {seconds} s"),
            Tempo::WaitForClick => "wait for a click".into(),
            Tempo::WaitForSound(channel) => format!("wait for sound {channel}"),
            Tempo::WaitForCue(channel, cue) => format!("wait for cue point {cue} of sound {channel}"),
            Tempo::WaitForVideo(channel) => format!("wait for the video in channel {channel}"),
        }),
        frame
            .transition
            .map(|transition| format!("transition {} in {} ms", transition.kind.0, transition.milliseconds)),
        frame.transition_member.map(|member| format!("transition {member}")),
        frame.palette.map(|effect| format!("palette {}", effect.palette.number())),
        sound(1),
        sound(2),
    ])
}

fn sprite(cell: Cell) -> String {
    let what = cell.member.map_or(format!("type {}", cell.kind.0), |member| member.to_string());
    let flag = |set: bool, name: &str| set.then(|| name.to_owned());
    let details = after_commas([
        (cell.ink.number() != 0).then(|| format!("ink {}", cell.ink.number())),
        (cell.blend != 255).then(|| format!("blend {}/255", cell.blend)),
        ((cell.fore_colour, cell.back_colour) != (Colour::BLACK, Colour::WHITE))
            .then(|| format!("colour {} on {}", colour(cell.fore_colour), colour(cell.back_colour))),
        cell.script.map(|script| format!("script {}", script.number)),
        (cell.rotation.0 != 0).then(|| format!("rotation {}", cell.rotation.value())),
        (cell.skew.0 != 0).then(|| format!("skew {}", cell.skew.value())),
        flag(cell.flip_h, "flipH"),
        flag(cell.flip_v, "flipV"),
        flag(cell.trails, "trails"),
        flag(cell.stretch, "stretch"),
        flag(cell.moveable, "moveable"),
        flag(cell.editable, "editable"),
    ]);
    format!("{what} at {},{} size {}x{}{details}", cell.location.x, cell.location.y, cell.width, cell.height)
}
