use greenroom_testkit::{Scratch, program_test};

use crate::{done, run};

#[test]
fn the_version_is_the_packages() {
    assert_eq!(done(&Scratch::default(), "--version"), format!("greenroom {}\n", env!("CARGO_PKG_VERSION")));
}

#[program_test("bash")]
fn bash_completes_commands_and_options() {
    let scratch = Scratch::default();
    scratch.write("script", done(&scratch, "completions bash"));
    let complete = |words: &str, last: &str| {
        let call = format!(
            ". ./script; COMP_WORDS=({words} {last}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _greenroom greenroom {last}; echo ${{COMPREPLY[@]}}"
        );
        let output =
            std::process::Command::new("bash").args(["-c", &call]).current_dir(scratch.path()).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert_eq!(complete("greenroom", "ext"), "extract\n");
    assert_eq!(complete("greenroom run", "--ti"), "--ticks\n");
    assert_eq!(run(&scratch, "completions cmd").code, 2);
}
