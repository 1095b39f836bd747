//! What is written is read back.

use greenroom_audio::Clip;
use greenroom_core::{ByteOrder, Rgb};
use greenroom_director::format::write::{Draft, DraftMember, Media};
use greenroom_director::format::{
    CellType, Config, Member, MemberKind, MemberRef, Movie, Pixels, ScriptType,
};
use greenroom_director::tools::MovieBuilder;
use greenroom_files::File;
use greenroom_gfx::Surface;
use greenroom_testkit::{corpus_test, seeded};
use proptest::prelude::*;

fn reopened(draft: &Draft, order: ByteOrder) -> Movie {
    let movie = Movie::open(&File::new("A.DIR", draft.write(order).unwrap())).unwrap();
    assert_eq!(movie.damage, []);
    movie
}

fn media(movie: &Movie, slot: MemberRef) -> Option<Media> {
    match movie.members[&slot].kind {
        MemberKind::Bitmap(_) => movie.pixels(slot).map(Media::Pixels),
        MemberKind::FilmLoop(_) => {
            movie.film_loop(slot).map(|score| Media::FilmLoop(score.frames().collect()))
        }
        MemberKind::Palette => movie.palette(slot).map(|palette| Media::Palette(palette.into())),
        MemberKind::Sound { .. } => movie.sound(slot).map(Media::Sound),
        _ => movie.text(slot).map(Media::Text),
    }
    .ok()
}

/// Without what the writer chooses for itself, and without the leftovers in empty cells.
fn draft(movie: &Movie) -> Draft {
    let member = |(&slot, member): (&MemberRef, &Member)| {
        let scripts = movie.scripts.get(&slot).cloned().unwrap_or_default();
        let mut record = Member { chunk: None, script_number: None, ..member.clone() };
        if let MemberKind::Bitmap(info) = &mut record.kind {
            (info.pitch, info.depth) = (0, 8);
        }
        (slot, DraftMember { record, media: media(movie, slot), scripts })
    };
    let mut frames: Vec<_> = movie.score.frames().collect();
    let cells = frames.iter_mut().flat_map(|frame| &mut frame.cells);
    cells.filter(|cell| cell.kind == CellType::EMPTY).for_each(|cell| *cell = Default::default());
    let config = Config { first_member: 1, ..movie.config.clone() };
    Draft {
        config,
        members: movie.members.iter().map(member).collect(),
        frames,
        labels: movie.labels.clone(),
    }
}

#[corpus_test]
fn real_movies_survive_being_rewritten() {
    let orders = [ByteOrder::Big, ByteOrder::Little].into_iter().cycle();
    for (movie, order) in crate::compiler::version_4_movies().iter().zip(orders) {
        let before = draft(movie);
        let after = draft(&reopened(&before, order));
        for (slot, member) in &before.members {
            assert_eq!(member.record, after.members[slot].record, "{} {slot}", movie.path);
            assert!(*member == after.members[slot], "{} {slot}", movie.path);
        }
        assert!(before == after, "{}", movie.path);
    }
}

#[test]
fn scripts_sounds_and_the_score_come_back() {
    let mut builder = MovieBuilder::new(64, 48);
    let source =
        include_str!("../../lingo/src/decompile/version_4.ls").to_owned() + "on big\nput 70000, 300, 0.1";
    let script = builder.script("all", ScriptType::Movie, &source).unwrap();
    let clip = Clip::stereo(44_100, vec![1, -2, 300, -400]);
    let sound = builder.sound("pair", clip.clone(), false);
    // More chunks than the id that stands for the movie.
    let shapes: Vec<_> = (0..1_100).map(|_| builder.rectangle("", 5, 6, true)).collect();
    let cell = builder.cell(shapes[1_050], 3, 4);
    builder.sprite(48, 2..=3, cell);
    builder.label(2, "go");
    for order in [ByteOrder::Big, ByteOrder::Little] {
        let movie = reopened(&builder.draft, order);
        assert_eq!(movie.scripts[&script], builder.draft.members[&script].scripts);
        assert_eq!(movie.sound(sound).unwrap(), clip);
        assert_eq!(
            movie.score.frames().map(|frame| frame.cells.get(47) == Some(&cell)).collect::<Vec<_>>(),
            [false, true, true]
        );
        assert_eq!((movie.members.len(), &movie.labels), (1_102, &builder.draft.labels));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn pixels_come_back(width in 1..300_usize, runs in prop::collection::vec((any::<u8>(), 1..200_usize), 1..20), scatter: bool) {
        let values: Vec<_> = runs.iter().flat_map(|&(value, length)| vec![value; if scatter { 1 } else { length }]).collect();
        let indices = Surface::from_fn(width, 3, |x, y| values[(y * width + x) % values.len()]);
        let depths = [
            Pixels::OneBit(indices.map(|index| (index & 1) * 255)),
            Pixels::Direct(indices.map(|index| Rgb::new(index, !index, index / 2))),
            Pixels::Indexed(indices),
        ];
        for pixels in depths {
            let mut builder = MovieBuilder::new(8, 8);
            let slot = builder.bitmap("", pixels.clone());
            prop_assert_eq!(reopened(&builder.draft, ByteOrder::Big).pixels(slot).unwrap(), pixels);
        }
    }
}
