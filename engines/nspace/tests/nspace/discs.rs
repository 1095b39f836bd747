//! Discs as people have them.

use greenroom_files::{DiscWriter, Game};
use greenroom_nspace::format::DiscDraft;
use greenroom_nspace::format::playstation::vab::Bank;
use greenroom_testkit::{MemorySink, corpus, corpus_test};

use crate::yard::Yard;

fn refusal(game: &Game) -> String {
    greenroom_nspace::detect(game).unwrap().unwrap_err().to_string()
}

#[test]
fn another_regions_disc_is_named() {
    let bin = Yard::open().image("SLES_016.71").bin();
    let message = refusal(&Game::from_bytes("PAL.BIN", bin).unwrap());
    assert!(message.contains("another region") && message.contains("SLES_016.71"), "{message}");
}

#[test]
fn an_image_of_2048_byte_sectors_is_named() {
    let iso = Yard::open().image("SLUS_006.50").iso();
    assert!(refusal(&Game::from_bytes("US.ISO", iso).unwrap()).contains("2048-byte sectors"));
}

#[test]
fn a_cue_without_its_bin_is_named() {
    let error = Game::from_bytes("US.CUE", DiscWriter::cue("LOST.BIN").into()).unwrap_err();
    assert!(error.to_string().contains("LOST.BIN"), "{error}");
}

#[test]
fn the_abandoned_level_is_refused() {
    let options = greenroom_core::Options { start: Some("8".into()), ..Default::default() };
    let error = greenroom_nspace::open(&Yard::open().on_the_us_disc(8).game(), options).err().unwrap();
    assert!(error.to_string().contains("older format"), "{error}");
}

#[test]
fn check_sets_a_us_disc_against_the_published_figures() {
    let errors = |yard: Yard| greenroom_nspace::tools::check(&yard.game(), &()).unwrap().errors;
    assert_eq!(errors(Yard::open()), []);
    let unlike =
        errors(Yard::open().on_the_us_disc(1)).iter().map(|error| format!("{error}\n")).collect::<String>();
    for figure in ["258684", "6286", "1272", "44"] {
        assert!(unlike.contains(figure), "no {figure} in {unlike}");
    }
}

/// Real discs mark the last sector of a file, which the published counts leave out.
#[test]
fn sectors_are_counted_without_the_bits_that_end_a_file() {
    let mut bin = Yard::open().image("SLUS_006.50").bin();
    bin.chunks_mut(2352).for_each(|sector| sector[18] = 0x89);
    let sectors = bin.len() / 2352;
    let errors =
        greenroom_nspace::tools::check(&Game::from_bytes("US.BIN", bin).unwrap(), &()).unwrap().errors;
    assert!(
        errors
            .iter()
            .any(|error| error.to_string().contains(&format!("submode: [{sectors}, 0, 0, 0, 0, 0]")))
    );
}

#[test]
fn a_banks_header_with_no_body_only_warns() {
    let more = |disc: &mut DiscDraft| {
        disc.add(None, "DATA/SOUND/VAB/OLD_MENU.VH", &Bank::default().write()[0]).unwrap()
    };
    let findings = greenroom_nspace::tools::check(&Yard { more, ..Yard::open() }.game(), &()).unwrap();
    assert!(findings.errors.is_empty() && findings.warnings.concat().contains("OLD_MENU.VH"));
}

/// The disc is of no known game. Its streams are given the ending that cut-scenes have.
#[corpus_test]
fn any_playstation_disc_gives_its_media_whatever_its_streams_are_called() {
    let mut bin = std::fs::read(corpus("nspace/made-by-other-tools/xa-disc.bin")).unwrap();
    let names = |bin: &[u8]| {
        let kept = MemorySink::default();
        let findings = greenroom_nspace::tools::extract(
            &Game::from_bytes("X.BIN", bin.into()).unwrap(),
            None,
            &kept,
            &(),
        );
        assert_eq!(findings.unwrap().errors, []);
        Vec::from_iter(kept.take().into_iter().map(|file| file.0))
    };
    let named = names(&bin);
    for ending in [".TIM.png", ".VAG.wav", ".STR/0001.png", ".XA/file"] {
        assert!(named.iter().any(|name| name.contains(ending)), "{ending} in {named:?}");
    }
    let at = bin.windows(6).position(|name| name == b".STR;1").unwrap();
    bin[at..at + 4].copy_from_slice(b".BIN");
    assert_eq!(names(&bin).len(), named.len());
}
