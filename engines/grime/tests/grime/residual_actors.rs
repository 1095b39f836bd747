//! Actors and sets. Each rule and number is ResidualVM's at 6d4f810e, from the file that the test names.

use greenroom_grime::format::set::SectorType;

use crate::fixtures::{Play, SKY, assert_near, sector, set};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// `a` follows boxes at (2, 0, 0), and `b` stands at (2, 0, 5). Each is a sphere of radius 1.25 x 0.8.
fn pair() -> Play {
    let mut play = Play::with(&[]);
    play.run(
        "b = LoadActor('b') PutActorInSet(b, 'pph') PlayActorChore(b, 'wear_default', 'meathook.cos')
        PutActorAt(b, 2, 0, 5) PutActorAt(a, 2, 0, 0) SetActorFollowBoxes(a, 1) heard = ''
        system.collisionHandler = function(one, other) heard = heard .. one .. other end
        function march() while 1 do WalkActorForward(a) break_here() end end",
    );
    play
}

/// actor.cpp: `moveTo`, `getSphereInfo` and `handleCollisionWith`.
#[test]
fn a_walker_is_stopped_by_a_solid_sphere_or_box() {
    for (solid, stop) in [
        ("SetActorCollisionMode(b, 2)", 3.0),
        ("SetActorCollisionMode(b, 2) SetActorCollisionScale(b, 2)", 2.0),
        ("SetActorCollisionMode(b, 1)", 4.0),
        ("SetActorCollisionMode(b, 1) SetActorRot(b, 0, 90, 0)", 3.0),
        ("SetActorCollisionMode(b, 0)", 8.0),
        ("SetActorCollisionMode(b, 1) SetActorCollisionMode(a, 1)", 8.0),
    ] {
        let mut play = pair();
        let place = play.run(solid).run("start_script(march)").ticks(160).triple("GetActorPos(a)");
        assert_near(place, [2.0, 0.0, stop], 1e-2);
        assert_eq!(
            play.eval("heard").starts_with("(actor:a)(actor:b)(actor:b)(actor:a)"),
            stop < 8.0,
            "{solid}"
        );
    }
}

/// actor.cpp: `setPos` and `collisionHandlerCallback`.
#[test]
fn an_actor_that_is_put_on_another_stays_there_and_both_are_told_at_once() {
    let mut play = pair();
    play.run("SetActorCollisionMode(a, 2) SetActorCollisionMode(b, 2)");
    assert_eq!(play.eval("PutActorAt(a, 2, 0, 2.9) return heard"), "");
    assert_eq!(play.eval("PutActorAt(a, 2, 0, 4) return heard"), "(actor:a)(actor:b)(actor:b)(actor:a)");
    assert_eq!(play.eval("GetActorPos(a)"), "2\t0\t4");
    play.run("system.collisionHandler = function(one) heard = one error('no') end");
    assert_eq!(play.eval("PutActorAt(a, 2, 0, 4) return heard == b"), "1");
}

/// actor.cpp: `handleCollisionTo`.
#[test]
fn a_solid_actors_path_goes_round_another() {
    let mut play = pair();
    play.run("SetActorCollisionScale(a, 0.3) SetActorCollisionScale(b, 0.3)");
    play.run("SetActorCollisionMode(a, 2) SetActorCollisionMode(b, 2) WalkActorTo(a, 2, 0, 7)");
    let gaps = (0..150)
        .map(|_| play.ticks(1).triple("GetActorPos(a)"))
        .map(|[x, _, z]| ((x - 2.0) * (x - 2.0) + (z - 5.0) * (z - 5.0)).sqrt());
    assert!(gaps.fold(f32::MAX, f32::min) >= 0.6);
    assert_near(play.triple("GetActorPos(a)"), [2.0, 0.0, 7.0], 1e-4);
}

/// actor.cpp: `singleTurnTo`, `turn` and `isTurning`.
#[test]
fn an_actor_is_turning_until_its_turn_is_complete() {
    let mut play = Play::with(&[]);
    assert_eq!(play.eval("TurnActorTo(a, 5, 0, 0), IsActorTurning(a)"), "1\t1");
    assert_eq!(play.ticks(1).eval("IsActorTurning(a), IsActorResting(a)"), "1\tnil");
    assert_eq!(play.eval("while TurnActorTo(a, 5, 0, 0) do end return IsActorTurning(a)"), "nil");
    assert_eq!(play.run("TurnActor(a, 1)").ticks(1).eval("IsActorTurning(a)"), "1");
    assert_eq!(play.ticks(1).eval("IsActorTurning(a)"), "nil");
}

/// actor.cpp: `isWalking`.
#[test]
fn a_step_counts_as_moving_in_its_frame_and_the_next() {
    let mut play = Play::with(&[]);
    let asked = "IsActorMoving(a), IsActorResting(a)";
    play.run("WalkActorForward(a)");
    assert_eq!([0, 1, 1].map(|ticks| play.ticks(ticks).eval(asked)), ["1\tnil", "1\tnil", "nil\t1"]);
}

/// actor.cpp: `walkTo`.
#[test]
fn a_goal_out_of_reach_is_dropped_but_a_path_crosses_a_hot_sector() {
    let mut ford = set();
    ford.sectors.push(sector("ford", 7, SectorType::HOT, [-1.0, 2.0, 1.0, 3.0]));
    let mut play = Play::with(&[("pph.setb", &ford.write())]);
    play.run("PutActorAt(a, 2, 0, 1) SetActorFollowBoxes(a, 1) MakeSectorActive('bridge', nil)");
    assert_eq!(
        play.eval("MakeSectorActive('ford', nil) WalkActorTo(a, -2, 0, 4) return IsActorMoving(a)"),
        "nil"
    );
    play.run("MakeSectorActive('ford', 1) WalkActorTo(a, -9, 0, 4)").ticks(200);
    assert_near(play.triple("GetActorPos(a)"), [-3.0, 0.0, 4.0], 1e-4);
}

/// actor.cpp: `walkForward`, where the angle of reflection starts at 80 degrees.
#[test]
fn an_edge_turns_a_walker_along_it_unless_it_is_met_head_on() {
    for (yaw, reflection, along, facing) in
        [(60, "", 3.28, 0.0), (85, "", 0.0, 85.0), (60, "SetActorReflection(a, 50)", 0.0, 60.0)]
    {
        let mut play = pair();
        play.run(&format!(
            "PutActorAt(a, 3, 0, 1) SetActorRot(a, 0, {yaw}, 0) {reflection} start_script(march)"
        ));
        assert_near(play.ticks(60).triple("GetActorPos(a)"), [3.0, 0.0, 1.0 + along], 2e-2);
        assert_near(play.triple("GetActorRot(a)"), [0.0, facing, 0.0], 1.0);
    }
}

/// actor.cpp: `setPos` and `getYawTo`.
#[test]
fn an_actor_is_put_on_the_floor_at_once_and_its_yaw_to_a_point_is_negative_towards_x() {
    let mut play = pair();
    assert_eq!(play.eval("PutActorAt(a, 5, 0, 1) return GetActorPos(a)"), "3\t0\t1");
    assert_eq!(play.eval("GetActorYawToPoint(a, 9, 0, 1), GetActorYawToPoint(a, 3, 0, 1)"), "-90\t0");
}

/// set.cpp: `findSectorSortOrder`.
#[test]
fn the_nearest_walk_sector_within_a_hundredth_gives_the_sort_order() {
    let mut play = Play::with(&[]);
    let mut order = |x: &str| {
        let put = format!("SetActorFollowBoxes(a, nil) PutActorAt(a, {x}, 0, 1) SetActorFollowBoxes(a, 1)");
        play.run("SetActorSortOrder(a, 9)").run(&put).eval("GetActorSortOrder(a)")
    };
    assert_eq!(["3.009", "3.011"].map(&mut order), ["5", "0"]);
}

/// grim.cpp: `setSet`.
#[test]
fn a_set_comes_back_fresh_unless_it_is_locked_and_walks_stop_on_leaving() {
    let mut play = Play::with(&[("hut.setb", &set().write())]);
    let visit =
        "MakeSectorActive('east', nil) MakeCurrentSetup(1) MakeCurrentSet('hut') MakeCurrentSet('pph')
        return GetCurrentSetup('pph'), (GetPointSector(2, 0, 2))";
    assert!(play.eval(visit).starts_with("0\t2"));
    assert_eq!(play.run("LockSet('pph.set')").eval(visit), "1\tnil");
    assert!(play.run("UnLockSet('pph.set')").eval(visit).starts_with("0\t2"));
    assert_eq!(play.eval("WalkActorTo(a, 0, 0, 9) MakeCurrentSet('hut') return IsActorMoving(a)"), "nil");
}

/// set.cpp: `setSetup` and `getSectorBySubstring`; lua_v1_set.cpp; lua_v1_actor.cpp: `GetVisibleThings`.
#[test]
fn setups_wrap_and_sectors_and_sight_follow_the_actors_own_place() {
    let mut play = pair();
    assert_eq!(play.eval("MakeCurrentSetup(100) return GetCurrentSetup('pph')"), "1");
    assert_eq!(play.eval("IsPointInSector(2, 0, 2, 'close')"), "4\tpph_closer\t8192");
    assert_eq!(play.eval("GetVisibleThings(a)[b]"), "1");
    assert_eq!(play.run("PutActorInSet(a, 'hut')").eval("next(GetVisibleThings(a), nil)"), "nil");
    play.run("AttachActor(a, b) PutActorAt(a, -2, 0, 1)");
    assert_eq!(play.eval("IsActorInSector(a, 'west')"), "1\twest\t4096");
}

/// sector.cpp: `shrink`; lua_v1_set.cpp: `GetSectorOppositeEdge`.
#[test]
fn boxes_shrink_along_their_corners_and_have_an_opposite_edge() {
    let mut play = pair();
    assert_near(play.triple("GetShrinkPos(9, 0, -9, sqrt(2) / 2)"), [2.5, 0.0, 0.5], 1e-5);
    assert_near(
        play.run("ShrinkBoxes(sqrt(2) / 2) PutActorAt(a, 9, 0, -9)").triple("GetActorPos(a)"),
        [2.5, 0.0, 0.5],
        1e-5,
    );
    play.run("UnShrinkBoxes() PutActorAt(a, 1.5, 0, 0)");
    assert_near(play.triple("GetSectorOppositeEdge(a, 'eas')"), [1.5, 0.0, 6.0], 1e-5);
}

/// emi/costumeemi.cpp: `draw`; emi/lua_v2_actor.cpp: `IsActorChoring`.
#[test]
fn each_costume_has_its_own_wear_chore_which_counts_as_choring() {
    let mut play = Play::with(&[]);
    assert_eq!(play.eval("IsActorChoring(a)"), "0\t1");
    play.run("worn = PlayActorChore(a, 'wear_default', 'meathook.cos')");
    assert_eq!(
        play.engine.state()["actors"]["a"]["chores"].to_string(),
        r#"["wear_default","wear_default"]"#
    );
    assert_eq!(play.run("StopChore(worn)").ticks(1).pixel(320, 240), RED);
    // The mesh stays for as long as any chore of its costume plays.
    play.run("PlayActorChore(a, 'eat_pretzel', 'drunk.cos') StopActorChore(a, 'wear_default', 'drunk.cos')");
    assert_eq!([play.ticks(30).pixel(320, 240), play.ticks(35).pixel(320, 240)], [RED, SKY]);
}

/// emi/animationemi.cpp: `update`; emi/costume/emianim_component.cpp: `setKey`.
#[test]
fn an_animation_stops_at_its_end_and_only_a_play_key_starts_one() {
    let wrist = |chore: &str, ticks| {
        let mut play = Play::with(&[]);
        play.run(&format!(
            "p = LoadActor() AttachActor(p, a, 'wrist_l') PutActorAt(p, 0, 0, 0) PlayActorChore(a, '{chore}')"
        ));
        play.ticks(ticks).triple("GetActorWorldPos(p)")[1].round()
    };
    assert_eq!(
        [wrist("once", 50), wrist("once", 70), wrist("keyless", 30), wrist("fading", 30)],
        [9.0, 1.0, 1.0, 1.0]
    );
}

/// emi/lua_v2_actor.cpp: `IsChoreValid` and `AdvanceChore`.
#[test]
fn a_chores_handle_lasts_as_long_as_its_costume() {
    let mut play = Play::with(&[]);
    play.run("c = PlayActorChore(a, 'eat_pretzel')").ticks(70);
    assert_eq!(play.eval("IsChoreValid(c), IsChorePlaying(c), bites"), "1\tnil\t2");
    assert_eq!(play.run("AdvanceChore(c, 0.3)").ticks(1).eval("IsChorePlaying(c), bites"), "1\t1");
    assert_eq!(play.run("AdvanceChore(c, 0.5)").ticks(1).eval("bites"), "2");
    assert_eq!(
        play.run("bites = 0 CompleteActorChore(a, 1)").ticks(2).eval("IsChorePlaying(c), bites"),
        "nil\t2"
    );
    assert_eq!(play.run("StopActorChores(a)").eval("IsChoreValid(c)"), "nil");
}

/// actor.cpp: `setGlobalAlpha`; gfx_opengl.cpp: `drawEMIModelFace`.
#[test]
fn a_named_mesh_fades_alone_and_only_then_do_its_vertices_count() {
    let mut play = Play::with(&[]);
    play.run("SetActorGlobalAlpha(a, 2, 'green') SetActorGlobalAlpha(a, 0, 'green')");
    (0..4).for_each(|at| {
        _ = play.run(&format!("SetActorLocalAlpha(a, {at}, 2) SetActorLocalAlpha(a, {at}, 0.5)"))
    });
    assert_eq!(play.pixel(320, 240), RED);
    assert!(play.run("SetActorGlobalAlpha(a, 2, 'red')").pixel(320, 240)[2].abs_diff(100) <= 2);
    assert!(play.run("SetActorGlobalAlpha(a, 0.5, 'red')").pixel(320, 240)[2].abs_diff(150) <= 2);
    assert_eq!(play.run("SetActorGlobalAlpha(a, 3, 'red')").pixel(320, 240), RED);
}

/// actor.cpp: `activateShadow`.
#[test]
fn with_no_name_all_of_the_sets_shadows_are_switched() {
    let mut twice = set();
    let mut moon = twice.shadows[0].clone();
    (moon.name, moon.point[0]) = ("moon".into(), 50.0);
    twice.shadows.push(moon);
    let mut play = Play::with(&[("pph.setb", &twice.write())]);
    let mut shaded = |code: &str| [385, 254].map(|x| play.run(code).pixel(x, 286) != SKY);
    assert_eq!(
        [shaded("ActorActivateShadow(a, 1)"), shaded("ActorActivateShadow(a, 0, 'sun')")],
        [[true; 2], [false, true]]
    );
    assert_eq!(shaded("KillActorShadows(a)"), [false; 2]);
}

/// set.cpp: `setupOverworldLights`; emi/emi.cpp: `drawNormalMode`.
#[test]
fn the_overworld_has_two_lights_and_a_negative_sort_order_is_not_drawn() {
    let mut play = pair();
    assert_eq!(play.run("PutActorAt(b, 0, 0, 0) SetActorSortOrder(b, -1)").pixel(290, 240), SKY);
    assert_eq!(play.run("PutActorInOverworld(b) PutActorAt(b, 0, -1, 3)").pixel(320, 240), GREEN);
    // 0.5 + 0.6 cos 60 of 255.
    assert!(play.run("SetActorRot(b, 0, 60, 0)").pixel(320, 240)[1].abs_diff(204) <= 1);
}
