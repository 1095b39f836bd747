use greenroom_files::{Disc, DiscWriter, Game};
use greenroom_testkit::{Scratch, corpus, corpus_test};

use crate::paths;

const SAMPLES: &str = "nspace/made-by-other-tools";

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(corpus(&format!("{SAMPLES}/{name}"))).unwrap()
}

fn disc(volume: &str) -> DiscWriter {
    let mut disc = DiscWriter::new(volume);
    assert_eq!(disc.add("DATA/LONG.DAT", &[7; 5000]), Ok(24));
    assert_eq!(disc.add("DATA/IN/NAME.TXT", volume.as_bytes()), Ok(27));
    disc
}

#[corpus_test]
fn images_by_other_tools_hold_the_files_that_isoinfo_lists() {
    let chd = cfg!(feature = "chd").then_some("chd");
    for ending in ["cue", "bin"].into_iter().chain(chd) {
        let tree = Game::open(&corpus(&format!("{SAMPLES}/xa-disc.{ending}")), &[]).unwrap().tree;
        let places: Vec<_> =
            tree.files().map(|file| (file.name(), file.on_disc.as_ref().unwrap().first_sector)).collect();
        let listed =
            [("HELLO.VAG", 47), ("MOVIE.STR", 56), ("SWEEP.XA", 186), ("BACE.BS", 28), ("TIM4.TIM", 25)];
        assert_eq!(places, listed);
        assert!(
            tree.read("data/tims/bace.bs").unwrap()
                == std::fs::read(corpus("nspace/nolibgs/bace.bs")).unwrap()
        );
        let disc = &tree.find("movie.str").unwrap().on_disc.as_ref().unwrap().disc;
        assert!(
            disc.raw_sectors(0, disc.sector_count()).unwrap().read_all().unwrap() == sample("xa-disc.bin")
        );
    }
}

#[corpus_test]
fn addresses_and_codes_are_those_of_mkpsxiso() {
    let theirs = &sample("xa-disc.bin")[24 * 2352..];
    let mut bare = theirs.to_vec();
    for sector in bare.chunks_mut(2352) {
        let codes = if sector[18] & 0x20 == 0 { 2072 } else { 2348 };
        sector[codes..].fill(0);
        sector[..16].fill(0);
    }
    let mut disc = DiscWriter::new("X");
    disc.add_raw("ALL", &bare).unwrap();
    assert!(disc.bin()[24 * 2352..].starts_with(theirs));
}

#[test]
fn every_sector_size_gives_the_same_files() {
    let (iso, bin) = (disc("ONE").iso(), disc("ONE").bin());
    let headless: Vec<u8> = bin.chunks(2352).flat_map(|sector| &sector[16..]).copied().collect();
    let mode_1 = bin.chunks(2352).flat_map(|sector| [&sector[..15], &[1], &sector[24..], &[0; 8]].concat());
    for (image, raw) in
        [(iso, false), (mode_1.collect(), true), (headless.clone(), true), (bin.clone(), true)]
    {
        let tree = Game::from_bytes("image", image).unwrap().tree;
        assert_eq!(paths(&tree), ["DATA/IN/NAME.TXT", "DATA/LONG.DAT"]);
        let file = tree.get("data/long.dat").unwrap();
        assert_eq!(file.data.read(2000, 3000).unwrap(), [7; 3000]);
        let disc = &file.on_disc.as_ref().unwrap().disc;
        assert_eq!((disc.is_raw(), file.raw_sectors().is_ok()), (raw, raw));
        assert_eq!(disc.volume_name().unwrap(), "ONE");
    }
    let disc = Disc::open(&headless.into()).unwrap().unwrap();
    assert!(disc.raw_sectors(0, disc.sector_count()).unwrap().read_all().unwrap() == bin);
}

#[test]
fn a_sloppy_cue_sheet_opens_and_one_without_its_bin_says_so() {
    let scratch = Scratch::default();
    let sheet = "\u{feff}file \"C:\\Rips\\my game.BIN\" binary\r\n\ttrack 1 mode2/2352\r\n index 1 0:0:0\r\n";
    let cue = scratch.write("a.cue", sheet);
    for path in [&cue, scratch.path()] {
        let message = Game::open(path, &[]).unwrap_err().to_string();
        assert!(
            message.contains("a.cue") && message.contains("my game.BIN, which is not beside it"),
            "{message}"
        );
    }
    scratch.write("My Game.bin", disc("ONE").bin());
    for path in [&cue, scratch.path()] {
        assert_eq!(paths(&Game::open(path, &[]).unwrap().tree), ["DATA/IN/NAME.TXT", "DATA/LONG.DAT"]);
    }
}

#[test]
fn a_sheet_takes_the_only_bin_beside_it() {
    let scratch = Scratch::default();
    let cue = scratch.write("a.cue", DiscWriter::cue("b.bin"));
    scratch.write("c.bin", disc("ONE").bin());
    for path in [&cue, scratch.path()] {
        assert_eq!(Game::open(path, &[]).unwrap().tree.read("data/in/name.txt").unwrap(), b"ONE");
    }
}

#[test]
fn several_discs_form_one_game() {
    let cue = DiscWriter::cue("b.bin").into_bytes();
    let files = [("a.iso", disc("ONE").iso()), ("b.bin", disc("TWO").bin()), ("b.cue", cue)];
    let tree = Game::from_files(files.map(|(name, bytes)| (name.into(), bytes))).tree;
    assert_eq!(tree.list(""), ["a", "b"]);
    assert_eq!(tree.read("b/data/in/name.txt").unwrap(), b"TWO");
}

#[test]
fn a_folder_may_span_sectors_and_a_cut_image_is_named() {
    let mut disc = DiscWriter::new("MANY");
    (0..200).for_each(|number| drop(disc.add(&format!("file {number}.sett"), &[number])));
    let mut image = disc.iso();
    assert_eq!(Game::from_bytes("x", image.clone()).unwrap().tree.read("file 199.sett").unwrap(), [199]);
    image.truncate(100 * 2048);
    let message = Game::from_bytes("cut.iso", image).unwrap_err().to_string();
    assert!(message.starts_with("cut.iso: ") && message.contains("cut short"), "{message}");
}

/// The decoder panics on some maps with a broken code table.
#[cfg(feature = "chd")]
#[corpus_test]
fn a_damaged_chd_is_refused() {
    let sound = sample("xa-disc.chd");
    let map = u64::from_be_bytes(sound[40..48].try_into().unwrap()) as usize;
    let mut contained = 0;
    for at in map + 16..map + 40 {
        let mut bytes = sound.clone();
        bytes[at] ^= 0xb7;
        let read = |game: Game| game.tree.files().try_for_each(|file| file.read().map(drop));
        let refusal = Game::from_bytes("a.chd", bytes).and_then(read).err();
        contained += usize::from(refusal.is_some_and(|error| error.cause().contains("cannot be decoded")));
    }
    assert!(contained > 0);
}
