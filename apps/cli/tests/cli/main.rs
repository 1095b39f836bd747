//! The real binary, as a user runs it.

mod bad_input;
mod comparing;
mod copies;
mod daggerfall;
mod demos;
mod grime;
mod installing;
mod losses;
mod released;
mod scan;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;

use std::process::{Command, Stdio};

use greenroom_testkit::Scratch;

#[derive(Debug)]
struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

/// With no display, and `scratch` as both the current and the temporary folder.
fn command(scratch: &Scratch, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_greenroom"));
    command.args(arguments.split_whitespace()).current_dir(scratch.path()).stdin(Stdio::null());
    command
        .env("TMPDIR", scratch.path())
        .env("XDG_DATA_HOME", scratch.path())
        .env("XDG_CONFIG_HOME", scratch.path());
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn run(scratch: &Scratch, arguments: &str) -> Ran {
    let output = command(scratch, arguments).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), stdout, stderr }
}

/// Standard output of a command that must succeed.
fn done(scratch: &Scratch, arguments: &str) -> String {
    let ran = run(scratch, arguments);
    assert_eq!(ran.code, 0, "{arguments}: {ran:?}");
    ran.stdout
}

/// The one message of a command that must fail.
fn refused(scratch: &Scratch, arguments: &str) -> String {
    let ran = run(scratch, arguments);
    assert!(ran.code == 1 && ran.stderr.lines().count() == 1, "{arguments}: {ran:?}");
    ran.stderr
}

#[cfg(unix)]
fn send(signal: &str, to: &std::process::Child) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill {signal} {}", to.id())]).status().unwrap().success()
    );
}
