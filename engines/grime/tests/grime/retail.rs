//! What the original executable reported, reproduced through the Lua functions.

use std::fs;

use greenroom_core::Options;
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};

use crate::fixtures::{Play, assert_near, install, skeleton};

const POSITION: f32 = 2e-5;
const DEGREES: f32 = 1e-3;

fn rows(file: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(corpus(&format!("grime/retail/{file}"))).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn triple(text: &str) -> [f32; 3] {
    text.split([',', ' ']).map(|number| number.parse().unwrap()).collect::<Vec<f32>>().try_into().unwrap()
}

/// The columns `set_pos`, `set_rot`, `getpos`, `getworldpos` and `getrot`, with the three misprints mended.
fn case(name: &str) -> Vec<Vec<String>> {
    let mended = |text: &String| {
        text.replace("0.359951", "0.369951").replace("0.252186", "0.262186").replace("3,-1,-2", "3,-2,-1")
    };
    rows("attach.tsv")
        .iter()
        .filter(|row| row[0] == name)
        .map(|row| row[4..9].iter().map(mended).collect())
        .collect()
}

#[track_caller]
fn assert_reports(play: &mut Play, actor: &str, row: &[String]) {
    for (function, expected, tolerance) in
        [("Pos", &row[2], POSITION), ("WorldPos", &row[3], POSITION), ("Rot", &row[4], DEGREES)]
    {
        if !expected.is_empty() {
            assert_near(play.triple(&format!("GetActor{function}({actor})")), triple(expected), tolerance);
        }
    }
}

/// Poses `a1`, `a2` and `a3`, and hangs each from the one before.
fn chain(rows: &[Vec<String>]) -> Play {
    let mut play = Play::with(&[]);
    for (number, row) in (1..=3).zip(rows) {
        play.run(&format!("a{number} = LoadActor() SetActorRot(a{number}, {})", row[1]));
        if !row[0].is_empty() {
            play.run(&format!("PutActorAt(a{number}, {})", row[0]));
        }
    }
    play.run("AttachActor(a2, a1) AttachActor(a3, a2)");
    (1..=3).zip(rows).for_each(|(number, row)| assert_reports(&mut play, &format!("a{number}"), row));
    play
}

#[corpus_test]
fn a_chain_of_three_has_the_retail_positions_angles_and_matrix() {
    let mut play = chain(&case("chain"));
    let matrix = fs::read_to_string(corpus("grime/retail/chain-actor2-matrix.txt")).unwrap();
    let origin = play.triple("GetActorWorldPos(a2)");
    assert_eq!(matrix.lines().count(), 3);
    for (axis, row) in ["1,0,0", "0,1,0", "0,0,1"].into_iter().zip(matrix.lines()) {
        let tip = play.run(&format!("PutActorAt(a3, {axis})")).triple("GetActorWorldPos(a3)");
        assert_near([0, 1, 2].map(|part| tip[part] - origin[part]), triple(row), POSITION);
    }
}

#[corpus_test]
fn attaching_takes_the_reversed_product_and_detaching_does_not_undo_it() {
    let rows = case("angles");
    assert_reports(chain(&rows).run("DetachActor(a3)"), "a3", &rows[3]);
}

/// The joint's pose was not published. Its place comes from ResidualVM's figure for the pole, taken with
/// Guybrush's yaw at 0. The detached pole's rotation fits some pose whatever it is, and so is not checked.
#[corpus_test]
fn guybrush_and_the_pole_ride_a_raft_whose_yaw_is_733() {
    let [raft, guybrush, pole, detached] = &case("raft")[..] else { panic!("four rows") };
    let board = format!(
        "raft, pole = LoadActor(), LoadActor() AttachActor(a, raft) PutActorAt(raft, {}) SetActorRot(raft, {}) PutActorAt(a, {})",
        raft[2], raft[4], guybrush[2]
    );
    let mut probe = Play::with(&[]);
    let in_hand = probe
        .run(&board)
        .run("PutActorAt(pole, 0.510769, 1.36408, 0.350696) AttachActor(pole, a)")
        .triple("GetActorPos(pole)");
    let wrist = [0, 1, 2].map(|part| in_hand[part] - triple(&pole[2])[part]);
    let mut play = Play::with(&[("body.sklb", &skeleton(wrist).write())]);
    play.run(&board).run(&format!("SetActorRot(a, {}) AttachActor(pole, a, 'wrist_l')", guybrush[4]));
    play.run(&format!("PutActorAt(pole, {}) SetActorRot(pole, {})", pole[2], pole[4])).ticks(3);
    [("raft", raft), ("a", guybrush), ("pole", pole)]
        .into_iter()
        .for_each(|(actor, row)| assert_reports(&mut play, actor, row));
    assert_reports(play.run("DetachActor(pole)"), "pole", &[&detached[..4], &[String::new()]].concat());
}

#[corpus_test]
fn turning_matches_the_retail_trace_at_17_ms() {
    let options = Options { parameters: vec![("frame-ms".into(), "17".into())], ..Options::default() };
    let (mut play, rows) = (Play::open(&Game::from_files(install(&[])), options), rows("turn.tsv"));
    play.run("function turn(yaw) repeat result = TurnActorTo(a, sin(yaw), 0, cos(yaw)) break_here() until not result end");
    assert_eq!(rows.len(), 72);
    for row in rows {
        if row[1] == "1" {
            play.run(&format!(
                "SetActorRot(a, 0, 0, 0) SetActorTurnRate(a, 360) start_script(turn, {})",
                row[0]
            ));
        }
        let result = play.run("if result == nil then result = 'no call' end").ticks(1).eval("result");
        assert_eq!(result, row[2], "{row:?}");
        assert_near(play.triple("GetActorRot(a)"), [0.0, row[3].parse().unwrap(), 0.0], DEGREES);
        play.run("if not result then stop_script(turn) end");
    }
}
