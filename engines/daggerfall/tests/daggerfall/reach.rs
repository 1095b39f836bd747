//! What `check` and `map` say can be reached. The yard is cut in two by a wall with one doorway.

use greenroom_daggerfall::format::rdb::{Flat, Model, Resource};
use greenroom_daggerfall::tools::{check, floor_plans};

use crate::support::{Yard, acting, cuboid, marker};
use crate::tools::{location, with_maps};

const NO_EXIT: &str = "no way leads from the entrance to an exit (in 0-0)";
const NO_MARKER: &str = "no way leads to the quest item marker at 1000 -20 1500 of N0000001.RDB (in 0-0)";

/// The exit and a quest marker lie beyond the doorway. Objects 1 to 8.
fn halved() -> Yard {
    let mut yard = Yard::new();
    yard.solid([-1000, 128, -1000], [1000, 140, 1000]);
    yard.solid([-1000, 0, -66], [-32, 128, -60])
        .solid([32, 0, -66], [1000, 128, -60])
        .solid([-32, 96, -66], [32, 128, -60]);
    yard.model(cuboid([0, 0, -6], [64, 96, 0]), "EXT", [300, 0, -600], Model::default());
    yard.add([0, 20, -500], Resource::Flat(marker(18)));
    yard
}

fn warnings(yard: Yard, squares: &[[i8; 2]]) -> Vec<String> {
    let findings = check(&with_maps(yard, &[vec![location("Pit", 1, squares)]]), &()).unwrap();
    findings.warnings.into_iter().filter(|warning| warning.ends_with("(in 0-0)")).collect()
}

fn is_open(build: impl Fn(&mut Yard) -> &mut Yard) -> bool {
    let mut yard = halved();
    build(&mut yard);
    let warnings = warnings(yard, &[[0, 0]]);
    assert!(warnings.is_empty() || warnings == [NO_EXIT, NO_MARKER], "{warnings:?}");
    warnings.is_empty()
}

fn lever(yard: &mut Yard, south: i32) -> &mut Yard {
    yard.model(cuboid([0; 3], [8; 3]), "XXX", [300, 50, south], acting(2, 30, 9))
}

#[test]
fn a_door_is_a_way_unless_magic_holds_it_and_nothing_in_reach_opens_it() {
    let locked = |strength: u32| Model { trigger: strength << 4, ..Model::default() };
    assert!(is_open(|yard| yard.slab("DOR", locked(9))));
    assert!(!is_open(|yard| yard.slab("DOR", locked(10))));
    assert!(is_open(|yard| lever(yard.slab("DOR", acting(10 << 4, 18, -1)), 300)));
    assert!(!is_open(|yard| lever(yard.slab("DOR", acting(10 << 4, 18, -1)), -300)));
}

#[test]
fn a_wall_is_a_way_if_a_lever_in_reach_moves_it_or_a_teleporter_passes_it() {
    assert!(!is_open(|yard| yard.slab("XXX", Model::default())));
    assert!(is_open(|yard| lever(yard.slab("XXX", acting(0, 1, -1)), 300)));
    assert!(!is_open(|yard| lever(yard.slab("XXX", acting(0, 1, -1)), -300)));
    let teleporter = Resource::Flat(Flat { trigger: 3, action: 14, next: 8, ..marker(1) });
    assert!(is_open(|yard| yard.slab("XXX", Model::default()).add([200, 30, 200], teleporter.clone())));
}

#[test]
fn a_lift_that_plugs_a_shaft_is_a_way_once_it_can_be_worked() {
    for (trigger, faults) in [(1, 0), (0, 1)] {
        let mut yard = Yard::new();
        yard.solid([-1000, 128, -1000], [1000, 140, -64]).solid([-1000, 128, 64], [1000, 140, 1000]);
        yard.solid([-1000, 128, -64], [-64, 140, 64]).solid([64, 128, -64], [1000, 140, 64]);
        yard.model(cuboid([-64, 128, -64], [64, 140, 64]), "XXX", [0; 3], acting(trigger, 1, -1));
        yard.add([300, 160, 0], Resource::Flat(marker(11))).slab("EXT", Model::default());
        assert_eq!(warnings(yard, &[[0, 0]]).len(), faults);
    }
}

#[test]
fn blocks_join_where_their_floors_meet() {
    let wide = || {
        let mut yard = Yard::new();
        yard.solid([-1000, -16, -100], [1048, 0, 100]).add([0, 20, 300], Resource::Flat(marker(11)));
        yard
    };
    let no_exit = "there is no exit (in 0-0)";
    assert_eq!(warnings(wide(), &[[0, 0], [1, 0]]), [no_exit]);
    let apart = "no way leads to the quest person marker at 1000 -20 700 of N0000001.RDB (in 0-0)";
    assert_eq!(warnings(wide(), &[[0, 0], [0, 1]]), [apart, no_exit]);
}

#[test]
fn the_map_shades_what_is_cut_off() {
    for (tag, shaded) in [("DOR", 0), ("XXX", 1)] {
        let mut yard = halved();
        yard.slab(tag, Model::default()).solid([-400, 0, -400], [-200, 16, -200]);
        let (svg, _) = floor_plans(&yard.game(), None).unwrap();
        assert_eq!(svg.matches("<circle class=\"cut-off\"").count(), shaded);
        assert_eq!(
            svg.contains("class=\"cut-off\" points=\"600,-1400")
                || svg.contains("class=\"cut-off\" points=\"600,-1200"),
            shaded == 1
        );
    }
}
