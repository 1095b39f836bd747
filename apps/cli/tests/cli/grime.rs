use greenroom_grime::format::archive::{self, Layout};
use greenroom_testkit::Scratch;

use crate::{done, refused, run};

#[test]
fn a_script_is_mended_packed_and_played() {
    let scratch = Scratch::default();
    scratch.write("old.txt", "function BOOT() word = 'borken' end write('loaded')");
    done(&scratch, "grime compile old.txt -o in/_system.lua");
    done(&scratch, "grime pack in -o game/local.m4b");
    scratch.write("new.txt", done(&scratch, "grime decompile in/_system.lua").replace("borken", "mended"));
    done(&scratch, "grime compile new.txt -o new.lua --base in/_system.lua");
    // Its own earlier output lies beside its input, and is no reason to refuse.
    done(&scratch, "grime compile new.txt -o new.lua --base in/_system.lua");
    done(&scratch, "grime diff in/_system.lua new.lua -o fix/_system.lua.patchr");
    assert!(
        done(&scratch, "grime show-patch in/_system.lua fix/_system.lua.patchr")
            .contains("\n+    word = \"mended\"\n")
    );
    done(&scratch, "grime patch in/_system.lua fix/_system.lua.patchr -o patched.lua");
    assert_eq!(
        (scratch.read("patched.lua"), done(&scratch, "grime lua patched.lua").as_str()),
        (scratch.read("new.lua"), "loaded")
    );
    done(&scratch, "grime pack fix -o fix.m4b");
    assert_eq!(done(&scratch, "run game --ticks 1 --eval word"), "loadedborken\n");
    assert_eq!(done(&scratch, "run game --ticks 1 --eval word --mod fix.m4b"), "loadedmended\n");
}

#[test]
fn a_patch_for_the_wrong_file_leaves_no_output_and_no_input_is_replaced() {
    let scratch = Scratch::default();
    for name in ["old", "new", "odd"] {
        scratch.write(name, name);
    }
    done(&scratch, "grime diff old new -o p");
    assert!(
        refused(&scratch, "grime patch odd p -o out").contains("another file")
            && !scratch.join("out").exists()
    );
    refused(&scratch, "grime patch old p -o old");
    assert_eq!(scratch.text("old"), "old");
}

#[test]
fn a_member_cannot_leave_the_output_folder() {
    let scratch = Scratch::default();
    scratch.write(
        "a.m4b",
        archive::write(Layout::Emi, &[("../x".into(), vec![1]), ("..\\y".into(), vec![2])]).unwrap(),
    );
    done(&scratch, "extract a.m4b -o out");
    assert!(!scratch.join("x").exists() && !scratch.join("y").exists());
    assert_eq!([scratch.read("out/_/x"), scratch.read("out/_/y")], [[1], [2]]);
}

#[test]
fn a_failing_script_says_where_and_fails() {
    let scratch = Scratch::default();
    scratch.write("lib/b.lua", "write('b')");
    scratch.write("a.lua", "dofile('lib/b.lua')\nerror('no')");
    let ran = run(&scratch, "grime lua a.lua");
    assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (1, "b", "script error: a.lua:2: no\n"));
}
