//! Discs as people have them.

use greenroom_files::{DiscWriter, Game};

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
