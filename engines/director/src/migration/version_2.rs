//! From version 1 to 2: movies become entries of one list, and a suspended script is saved whole.

use greenroom_core::Result;
use greenroom_core::snapshot::{Data, Plain, data};

use crate::assets::Assets;

fn record<const N: usize>(fields: [(&str, Data); N]) -> Data {
    Data::Map(fields.map(|(name, value)| (name.into(), value)).into())
}

fn items(list: Data) -> Vec<Data> {
    list.into_array().unwrap_or_default()
}

pub fn migrate(state: &mut Data, assets: &mut Assets) -> Result<()> {
    let (stage_screen, values) = (state.take("screen")?, state.field("machine")?.field("values")?);
    let version = values.take("version")?;
    values.field("heap")?.put("outside", 0)?;
    values
        .field("heap")?
        .put("loans", greenroom_core::snapshot::data(crate::lingo::values::Loans::default())?)?;
    let world = state.field("world")?;
    let (mut movies, mut screens) = (Vec::new(), Vec::new());
    let now = world.field("now")?.clone();
    world.each("net.requests.*", |request| request.put("done_at", now.clone()))?;
    world.field("net")?.put("own", Data::Null)?;
    let cd = record([
        ("motion", "Stopped".into()),
        ("position", 0.into()),
        ("end", Data::Null),
        ("damping", Data::Array(vec![0.into(); 2])),
        ("alias", "".into()),
        ("time_format", "".into()),
    ]);
    world.put(
        "computer",
        record([("cd", cd), ("screen", Data::Null), ("fence", Data::Null), ("clipboard", Data::Null)]),
    )?;
    world.put("flash", Data::Null)?;
    for tracks in ["sounds.tracks.*", "sounds.beep"] {
        world.each(tracks, |track| track.put("scored_in", Data::Null))?;
    }
    for (window, mut movie) in open_movies(world, stage_screen)? {
        screens.push((window.clone(), movie.take("screen")?));
        movie.put("window", window)?;
        migrate_movie(&mut movie, assets)?;
        movies.push(movie);
    }
    world.put("movie", movies)?;
    world.each("tasks.*", |task| migrate_task(task, assets))?;
    world.each("externals.objects.*", migrate_external)?;
    migrate_settings(world.field("settings")?, version)?;
    let mut screens = Data::Map(screens);
    migrate_looks(&mut screens)?;
    state.put("screens", screens)
}

fn typesetting(is_text_member: bool) -> Data {
    let (is_on, threshold) = (Data::from(is_text_member), if is_text_member { 14 } else { 0 });
    record([("kerns", is_on.clone()), ("kerning_threshold", threshold.into()), ("styles_links", is_on)])
}

fn migrate_text(text: &mut Data) -> Result<()> {
    text.each("runs.*.style", |style| {
        style.put("tabs", Data::Array(Vec::new()))?;
        style.put("spacing", 0)?;
        style.put("link", Data::Null)
    })
}

/// Looks lie at several depths of a screen, which holds nothing that a script named.
fn migrate_looks(data: &mut Data) -> Result<()> {
    if data.field("look").is_ok() {
        data.put("clip", Data::Null)?;
    }
    if let Ok(shape) = data.field("VectorShape") {
        return shape.put("view", Data::Null);
    }
    if let Ok(button) = data.field("Button") {
        button.put("mark", "Cross")?;
    }
    if let Ok(smooth_from) = data.field("smooth_from") {
        let typesetting = typesetting(!smooth_from.is_null());
        data.put("typesetting", typesetting)?;
        return migrate_text(data.field("text")?);
    }
    match data {
        Data::Array(items) => items.iter_mut().try_for_each(migrate_looks),
        Data::Map(entries) => entries.iter_mut().try_for_each(|(_, inner)| migrate_looks(inner)),
        _ => Ok(()),
    }
}

/// The stage's parts lay loose in the world, and each other window's waited in a map.
fn open_movies(world: &mut Data, stage_screen: Data) -> Result<Vec<(Data, Data)>> {
    let settings = world.field("settings")?;
    let (rect, colour) = (settings.take("stage")?, settings.take("stage_colour")?);
    let mut stage = record([("rect", rect), ("colour", colour), ("screen", stage_screen)]);
    for part in ["cast", "head", "channels", "press", "editor", "palette"] {
        stage.put(part, world.take(part)?)?;
    }
    let windows = world.field("windows")?;
    windows.take("active")?;
    Ok([(windows.take("stage")?, stage)]
        .into_iter()
        .chain(windows.take("waiting")?.into_map().unwrap_or_default())
        .collect())
}

fn migrate_movie(movie: &mut Data, assets: &mut Assets) -> Result<()> {
    movie.rename("head", "playhead")?;
    movie.field("playhead")?.put("told_loop", Data::Null)?;
    movie.each("playhead.bookmarks.*.tasks.*", |task| migrate_task(task, assets))?;
    movie.put("draw_rect", Data::Null)?;
    movie.put("host", Data::Null)?;
    movie.put("notices", Data::Array(Vec::new()))?;
    let cast = movie.field("cast")?;
    cast.rename("takes", "recording")?;
    cast.put("states", Data::Map(Vec::new()))?;
    cast.each("edits.*", |edit| {
        if edit.is_null() {
            return Ok(());
        }
        edit.each("text", migrate_text)?;
        edit.each("member.kind.Text?", |info| info.put("typesetting", typesetting(true)))?;
        edit.each("member.kind.Text?", |info| info.put("relief", data(crate::format::Relief::default())?))?;
        edit.each("member.kind.FilmLoop?", |info| info.put("runs_scripts", false))?;
        edit.each("member.kind.Movie?", |info| info.put("runs_scripts", true))
    })?;
    let channels = movie.field("channels")?;
    channels.take("has_spans")?;
    channels.field("frame")?.rename("span", "id")?;
    channels.field("frame")?.put("name", Data::Null)?;
    channels.each("sprites.*", |channel| {
        channel.rename("life", "span")?;
        channel.field("span")?.rename("span", "id")?;
        channel.put("keeps_member", false)?;
        channel.put("excess_blend", 0)?;
        channel.put("name", Data::Bytes(Vec::new()))?;
        channel.field("span")?.put("name", Data::Null)?;
        let video = channel.take("video")?;
        channel.put("state", if video.is_null() { video } else { record([("Video", video)]) })
    })
}

fn migrate_settings(settings: &mut Data, version: Data) -> Result<()> {
    let mut held = settings.take("plain")?;
    let mut number = |name, initial: i32| {
        let mut value = held.take(name).unwrap_or(Data::Null);
        let whole = value.field("Integer").and_then(|integer| integer.read());
        whole.or_else(|_| Ok(value.field("Float")?.read::<f64>()?.round() as i32)).unwrap_or_else(
            |_: greenroom_core::Error| {
                if value.is_null() { initial } else { 0 }
            },
        )
    };
    for (old, new, initial) in [
        ("beepon", "beep_on", 0),
        ("fixstagesize", "fix_stage_size", 0),
        ("soundenabled", "sound_enabled", 1),
        ("timeoutkeydown", "timeout_key_down", 1),
        ("timeoutmouse", "timeout_mouse", 1),
        ("timeoutplay", "timeout_play", 0),
        ("updatelock", "update_lock", 0),
    ] {
        settings.put(new, number(old, initial) != 0)?;
    }
    for (old, new, initial) in [
        ("checkboxaccess", "check_box_access", 0),
        ("idlehandlerperiod", "idle_period", 1),
        ("soundlevel", "sound_level", 7),
        ("timeoutlength", "timeout_length", 10_800),
        ("digitalvideotimescale", "video_time_scale", 60),
    ] {
        settings.put(new, number(old, initial))?;
    }
    if let Ok(paths) = held.take("searchpath") {
        held.put("searchpaths", paths)?;
    }
    settings.put("version", version)?;
    settings.put("held", held)
}

fn migrate_external(object: &mut Data) -> Result<()> {
    let closed_file = || {
        let (path, contents) = (("path", "".into()), ("contents", Data::Bytes(Vec::new())));
        record([
            path,
            contents,
            ("position", 0.into()),
            ("writable", false.into()),
            ("unsaved", false.into()),
            ("status", "Ok".into()),
        ])
    };
    let absent = |name, form: &str| ("Absent", record([("name", name), ("form", form.into())]));
    let (role, state) = if let Ok(file) = object.take("File") {
        ("Instance", ("FileIoXObject", file))
    } else if let Ok(file) = object.take("FileXtra") {
        ("Instance", ("FileIoXtra", file))
    } else if let Ok(name) = object.take("Xtra") {
        let is_file_io = name.as_text().is_some_and(|name| name.eq_ignore_ascii_case("FileIO"));
        ("Library", if is_file_io { ("FileIoXtra", closed_file()) } else { absent(name, "Xtra") })
    } else if let Ok(mut which) = object.take("XObject") {
        let state = match which.as_text() {
            Some("FileIo") => ("FileIoXObject", closed_file()),
            Some(_) => ("UnitTest", Data::Null),
            None => absent(which.take("Absent")?, "XObject"),
        };
        ("Library", state)
    } else {
        return Ok(());
    };
    *object = record([(role, record([state]))]);
    Ok(())
}

fn migrate_task(task: &mut Data, assets: &mut Assets) -> Result<()> {
    task.rename_variant("Tell", "Call");
    task.each("Script?", |thread| migrate_thread(thread, assets))
}

fn migrate_thread(thread: &mut Data, assets: &mut Assets) -> Result<()> {
    thread.take("argument_lists")?;
    let (mut stack, mut frames) = (items(thread.take("stack")?), items(thread.take("frames")?));
    for frame in frames.iter_mut().rev() {
        let base: usize = frame.take("stack_base")?.read()?;
        frame.put("operands", stack.split_off(base.min(stack.len())))?;
    }
    let mut scripts: Vec<Data> = Vec::new();
    let mut migrate_callee = |callee: &mut Data| {
        let (code, receiver) =
            (callee.take("code")?, callee.field("receiver")?.take("Instance").unwrap_or(Data::Null));
        let place = scripts.iter().position(|other| *other == code).unwrap_or(scripts.len());
        scripts.extend((place == scripts.len()).then_some(code));
        callee.put("receiver", receiver)?;
        callee.put("script", place as u64)
    };
    for frame in &mut frames {
        migrate_callee(frame.field("callee")?)?;
        frame.field("returns")?.rename_variant("ToRelay", "ToBroadcast");
        frame.each("returns.ToBroadcast?.calls.*.0", &mut migrate_callee)?;
        frame.each("returns.Instead?", |object| object.take("Instance").map(|id| *object = id))?;
    }
    for code in &mut scripts {
        let script = instructions(code.field("origin")?, assets)?;
        code.put("script", script)?;
    }
    thread.put("frames", frames)?;
    thread.put("scripts", scripts)
}

/// Version 1 counted Director's own instructions too, but left a stored script in its file.
fn instructions(origin: &mut Data, assets: &mut Assets) -> Result<Data> {
    let Ok(stored) = origin.field("Stored") else { return origin.field("Compiled").cloned() };
    let (part, member): (usize, _) = (stored.field("part")?.read()?, stored.field("member")?);
    let (file, slot): (String, _) = (member.field("file")?.read()?, member.field("member")?.read()?);
    data(assets.movie(&file)?.scripts.get(&slot).and_then(|scripts| scripts.get(part)))
}
