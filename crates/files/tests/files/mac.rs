use greenroom_files::{Game, Resource, ResourceFork};
use greenroom_testkit::{Scratch, corpus, corpus_test, seeded};
use proptest::prelude::*;

fn fork() -> Vec<u8> {
    let resource = |kind: &[u8; 4], id, name: Option<&str>, data: &[u8]| Resource {
        kind: *kind,
        id,
        name: name.map(String::from),
        data: data.to_vec().into(),
    };
    let resources = vec![resource(b"STR ", -3, Some("Café"), b"one"), resource(b"CURS", 128, None, b"two")];
    ResourceFork { resources }.write().unwrap()
}

#[test]
fn a_written_fork_is_read_back() {
    let fork = ResourceFork::read(&fork().into()).unwrap();
    assert_eq!(fork.get(*b"STR ", -3).unwrap().name.as_deref(), Some("Café"));
    assert_eq!(fork.get(*b"CURS", 128).unwrap().data.read_all().unwrap(), b"two");
    let empty = ResourceFork::default().write().unwrap();
    assert_eq!((empty.len(), ResourceFork::read(&empty.into()).unwrap().resources.len()), (286, 0));
}

#[test]
fn mac_binary_one_is_unwrapped_and_answers_without_its_suffix() {
    let mut bytes = vec![0; 384];
    (bytes[1], bytes[2], bytes[86], bytes[90], bytes[128], bytes[256]) = (1, b'M', 1, 1, b'd', b'r');
    let game = Game::from_files([("M.bin".into(), bytes), ("plain.bin".into(), vec![0; 384])]);
    let file = game.tree.get("m").unwrap();
    assert_eq!(file.read().unwrap(), b"d");
    assert_eq!(file.resource_fork.as_ref().unwrap().read_all().unwrap(), b"r");
    assert!(game.tree.get("plain").is_none());
}

#[test]
fn apple_double_litter_gives_the_fork() {
    let side =
        [&[0, 5, 0x16, 7, 0, 2, 0, 0][..], &[0; 16], &[0, 1, 0, 0, 0, 2, 0, 0, 0, 38, 0, 0, 0, 1, b'r']];
    for place in ["__MACOSX/G/._M", "G/._M", "G/.AppleDouble/M"] {
        let scratch = Scratch::default();
        scratch.write("G/M", "");
        scratch.write(place, side.concat());
        let game = Game::open(scratch.path(), &[]).unwrap();
        assert_eq!(crate::paths(&game.tree), ["M"]);
        assert_eq!(game.tree.get("m").unwrap().resource_fork.as_ref().unwrap().read_all().unwrap(), b"r");
    }
}

#[corpus_test]
fn real_wrappers_and_side_files_give_their_forks() {
    let open = |path| Game::open(&corpus(&format!("director/director-tests/{path}")), &[]).unwrap();
    assert!(open("D4-mac/puppetSprite-test.bin").named().unwrap().read().unwrap().starts_with(b"RIFX"));
    for path in ["D3-mac/eventsd3.bin", "buildbot-tests/D3-mac/putter", "buildbot-tests/D3-mac/putter.rsrc"] {
        let fork = ResourceFork::read(open(path).named().unwrap().resource_fork.as_ref().unwrap()).unwrap();
        assert_eq!(fork.of_kind(*b"VWCF").count(), 1, "{path}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_damaged_fork_gives_only_readable_resources(place: prop::sample::Index, byte: u8) {
        let mut bytes = fork();
        *place.get_mut(&mut bytes) = byte;
        for resource in ResourceFork::read(&bytes.into()).unwrap_or_default().resources {
            prop_assert!(resource.data.read_all().is_ok());
        }
    }
}
