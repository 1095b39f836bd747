use greenroom_testkit::Scratch;

use crate::{done, refused};

#[test]
fn a_dungeon_is_mapped_and_its_files_are_spared() {
    let scratch = Scratch::default();
    done(&scratch, "demo daggerfall -o game");
    done(&scratch, "daggerfall map game/ARENA2 --start TheTallowCrypt -o plan.svg");
    assert!(scratch.text("plan.svg").contains("<line class=\"link\""));
    assert!(refused(&scratch, "daggerfall map game --start tallow -o plan.svg").contains("did you mean"));
    refused(&scratch, "daggerfall map game -o game/ARENA2/MAPS.BSA");
}
