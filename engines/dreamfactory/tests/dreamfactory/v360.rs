//! Our view of a sphere against ffmpeg's.

use std::process::Command;

use greenroom_files::Game;
use greenroom_testkit::{Scratch, program_test};

use crate::fixture::Run;
use crate::globe;

#[program_test("ffmpeg")]
fn v360_agrees_with_our_view() {
    let (scratch, mut run) =
        (Scratch::default(), Run::of(&Game::from_bytes("globe.sett", globe::room()).unwrap()));
    let panorama = scratch.write("globe.pgm", globe::unrolled());
    // The last heading is a degree wrong, to show that the measure can tell.
    for (heading, pitch, roll, fov, slip) in
        [(0, 0, 0, 90, 0), (170, 35, 0, 60, 0), (-65, -70, 20, 110, 0), (0, 0, 0, 90, 1)]
    {
        let tall = 2.0 * libm::atan(libm::tan(f64::from(fov).to_radians() / 2.0) * 0.75).to_degrees();
        // ffmpeg's yaw grows to the right.
        let filter = format!(
            "v360=e:flat:w=640:h=480:h_fov={fov}:v_fov={tall}:yaw={}:pitch={pitch}:roll={roll}:interp=near",
            slip - heading
        );
        let mut ffmpeg = Command::new("ffmpeg");
        let theirs = ffmpeg
            .args(["-v", "error", "-i"])
            .arg(&panorama)
            .args(["-vf", &filter, "-f", "rawvideo", "-pix_fmt", "gray", "-"])
            .output()
            .unwrap();
        assert_eq!(theirs.stdout.len(), 640 * 480, "{}", String::from_utf8_lossy(&theirs.stderr));
        for (command, degrees) in
            [("currentdeg", heading), ("camerapitch", pitch), ("cameraroll", roll), ("camerafov", fov)]
        {
            run.run(&format!("{command} (simpletodeg ({degrees}))"));
        }
        let same = run
            .picture()
            .pixels()
            .iter()
            .zip(&theirs.stdout)
            .filter(|(ours, theirs)| ours[0] == **theirs)
            .count();
        let share = same as f64 / (640.0 * 480.0);
        println!("{filter}: {:.2}% of pixels are the same", 100.0 * share);
        assert!(if slip == 0 { share > 0.97 } else { share < 0.7 }, "{filter}: {share}");
    }
}
