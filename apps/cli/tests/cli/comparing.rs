use greenroom_testkit::Scratch;

use crate::{done, refused, run};

/// The worked example of the docs: the original's jump, moved to the demo's floor.
#[test]
fn the_published_jump_arc_compares_with_a_trace() {
    let scratch = Scratch::default();
    let heights = [668, 544, 442, 362, 304, 268, 253, 260, 289, 340, 413, 508];
    let rows: String = (1..).zip(heights).map(|(frame, y)| format!("{frame},{}\n", y - 1054)).collect();
    scratch.write("arc.csv", format!("frame,player.y\n{rows}"));
    scratch.write("jump.txt", "1 press space\n2 release space\n");
    done(&scratch, "run demo:nspace --input jump.txt --ticks 60 --trace jump.jsonl");
    let compare = "compare jump.jsonl arc.csv --tick-scale 2 --offset";
    assert!(done(&scratch, &format!("{compare} 12")).starts_with("No difference in 1 field over 12 ticks"));
    let late = run(&scratch, &format!("{compare} 14"));
    assert!(
        late.code == 1 && late.stdout.starts_with("First difference at tick 16, in player.y"),
        "{late:?}"
    );
    assert!(refused(&scratch, &format!("{compare} 1000")).contains("no tick"));
}
