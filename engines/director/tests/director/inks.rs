//! The renderer against screenshots of Director 4 for Windows, and the readers against real movies.

use std::fs;
use std::path::Path;

use greenroom_core::{ErrorKind, Output, Picture, Reader, Redraw, Rgb};
use greenroom_director::assets::{AssetId, Assets, Image};
use greenroom_director::draw::Screen;
use greenroom_director::format::*;
use greenroom_director::scene::{Depth, Display, Field, Look, Resources, Scene, Sprite};
use greenroom_files::Game;
use greenroom_gfx::Rect;
use greenroom_testkit::{assert_known_failures, corpus, corpus_files, corpus_name, corpus_test};

const FOLDER: &str = "director/director-tests/D4-win";

/// A frame as the score alone has it.
fn scene(path: &Path, frame: u32) -> (Scene, Resources) {
    let game = Game::open_alone(path);
    let mut assets = Resources::new(Assets::new(&game.tree, []));
    let movie = assets.movie(&game.named().unwrap().path).unwrap();
    let Config { stage, stage_colour: colour, platform, .. } = movie.config;
    let palette = assets.palette(&movie.path, movie.config.palette);
    let id = |member| AssetId { file: movie.path.as_str().into(), member };
    let sprites = (1..).zip(movie.score.frame(frame).unwrap().cells).filter_map(|(channel, cell)| {
        let member = cell.member?;
        let mut rect = Rect::sized(cell.location, cell.width, cell.height);
        let look = match movie.members.get(&member)?.kind {
            MemberKind::Bitmap(info) => {
                rect = info.rect.offset(cell.location - info.registration);
                let [image, mask] = [member, MemberRef::new(member.number + 1)].map(id).map(Image::Asset);
                Look::Bitmap { image, mask: Some(mask), alpha_threshold: None }
            }
            MemberKind::Shape(Shape { kind, filled, pattern, .. }) => {
                Look::Shape { kind, filled, pattern, line_size: cell.line_size }
            }
            MemberKind::Field(info) => Look::Field(Field {
                text: assets.text(&id(member))?,
                platform,
                info,
                selection: None,
                smooth_from: None,
                typesetting: Default::default(),
            }),
            _ => return None,
        };
        let Cell { ink, fore_colour, back_colour, blend, .. } = cell;
        Some(Sprite { ink, fore_colour, back_colour, blend, ..Sprite::new(channel, rect, look) })
    });
    let empty = Scene::new(stage.width() as u16, stage.height() as u16, Depth::Indexed);
    (Scene { colour, palette, sprites: sprites.collect(), ..empty }, assets)
}

/// An uncompressed BMP of 8 bits.
fn screenshot(name: &str) -> Picture {
    let bytes = fs::read(corpus(&format!("{FOLDER}/scrbase/{name}.BMP"))).unwrap();
    let number = |offset| Reader::little(&bytes).at(offset).unwrap().u32().unwrap() as usize;
    let (start, colours, width, height) = (number(10), 14 + number(14), number(18), number(22));
    let mut picture = Picture::new(width, height);
    for (pixel, &index) in
        picture.pixels_mut().iter_mut().zip(bytes[start..][..width * height].rchunks(width).flatten())
    {
        *pixel = Rgb::hex(number(colours + 4 * usize::from(index)) as u32).opaque();
    }
    picture
}

/// How many pixels differ from the screenshot in each sprite's rectangle, and on the whole stage.
fn differences(name: &str) -> (Vec<(Ink, usize)>, usize) {
    let (scene, mut assets) = scene(&corpus(&format!("{FOLDER}/{name}.DIR")), 1);
    let ours = Screen::new(scene.clone()).draw(Redraw::Full, &mut assets, &mut Output::default()).clone();
    let original = screenshot(name);
    let count = |area: Rect| {
        let points = (area.top..area.bottom)
            .flat_map(|y| (area.left..area.right).map(move |x| (x as usize, y as usize)));
        points.filter(|&(x, y)| ours.get(x, y) != original.get(x, y)).count()
    };
    (
        scene.sprites[1..].iter().map(|sprite| (sprite.ink, count(sprite.rect))).collect(),
        count(scene.bounds()),
    )
}

#[corpus_test]
fn all_324_ink_cells_and_the_stages_around_them_match_the_original() {
    for name in
        ["INK1B", "INK8B"].into_iter().flat_map(|art| (1..=9).map(move |colours| format!("{art}-{colours}")))
    {
        assert_eq!(differences(&name), (Ink::ALL.map(|ink| (ink, 0)).to_vec(), 0), "{name}");
    }
}

#[corpus_test]
fn inks_match_the_original_on_all_256_colours() {
    let differing = (1..).zip(differences("INK8COL").0).filter(|(_, (_, pixels))| *pixels > 0);
    let named = differing
        .map(|(panel, (ink, pixels))| (format!("panel {panel}, {ink:?}: {pixels} pixels"), String::new()));
    assert_known_failures(include_str!("known/inks.txt"), named);
}

#[corpus_test]
fn fields_wrap_and_measure_as_in_director() {
    let (scene, mut assets) = scene(&corpus(&format!("{FOLDER}/TEXTWRAP.DIR")), 1);
    assert_eq!(scene.sprites.len(), 14);
    for Sprite { look, rect, channel, .. } in scene.sprites {
        let Look::Field(field) = look else { panic!("channel {channel} holds no field") };
        let size = field.size(&mut assets);
        // The member records the height that Director's wrapping gave its text.
        assert_eq!(field.layout(&mut assets).height(), field.info.rect.height(), "channel {channel}");
        assert_eq!(size.x, rect.width(), "channel {channel}");
        // Channel 3 keeps the height of two lines, but the screenshot shows one.
        assert_eq!(size.y, if channel == 3 { 29 } else { rect.height() }, "channel {channel}");
    }
}

#[corpus_test]
fn the_media_of_every_movie_decode() {
    let (mut opened, mut failures) = (0, Vec::new());
    for path in corpus_files("director") {
        let game = Game::open_alone(&path);
        let Some(file) = game.named() else { continue };
        let files = if Projector::recognise(&file.data) {
            Projector::open(file).map(|it| it.movies)
        } else {
            Ok(vec![file.clone()])
        };
        let movie = match files.and_then(|files| Movie::open(&files[0])) {
            Err(error) if error.kind() == ErrorKind::Unsupported || file.data.size() == 0 => continue,
            Err(error) => {
                failures.push((corpus_name(&path), error.to_string()));
                continue;
            }
            Ok(movie) => movie,
        };
        opened += 1;
        failures.extend(movie.damage.first().map(|error| (corpus_name(&path), error.to_string())));
        for (&slot, member) in &movie.members {
            let decoded = match member.kind {
                MemberKind::Bitmap(_) => movie.pixels(slot).map(drop),
                MemberKind::Field(_) | MemberKind::Button(..) => movie.text(slot).map(drop),
                MemberKind::Sound { .. } => movie.sound(slot).map(drop),
                MemberKind::Palette => movie.palette(slot).map(drop),
                MemberKind::FilmLoop(_) => movie.film_loop(slot).map(drop),
                _ => Ok(()),
            };
            let error = decoded.err().filter(|_| member.link.is_none());
            failures.extend(error.map(|error| (format!("{} {slot}", corpus_name(&path)), error.to_string())));
        }
    }
    assert!(opened > 0);
    assert_known_failures(include_str!("known/media.txt"), failures);
}

#[corpus_test]
fn a_real_pict_decodes() {
    let bytes = fs::read(corpus("director/director-tests/PICT/Face.pict")).unwrap();
    let Ok(Pixels::Direct(pixels)) = Pixels::decode_file(&bytes) else { panic!("no picture") };
    assert_eq!(pixels.bounds(), Rect::new(0, 0, 640, 480));
    assert!(pixels.pixels().iter().any(|&colour| colour != Rgb::WHITE));
}
