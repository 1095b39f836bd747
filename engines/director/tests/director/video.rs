//! Digital video on the stage, with films that ffmpeg makes and decodes.

use std::process::Command;

use greenroom_core::{Engine, Input, Key, Options, Output, Problem, Redraw, Rgb};
use greenroom_director::format::{Link, MemberKind, Tempo, VideoInfo};
use greenroom_director::tools::{self, MovieBuilder};
use greenroom_files::Game;
use greenroom_gfx::Rect;
use greenroom_testkit::{Scratch, program_test};

/// One second of ten frames of 32x24, and its pictures and sound as ffmpeg decodes them.
fn film(codec: &str, name: &str) -> [Vec<u8>; 3] {
    let scratch = Scratch::default();
    let sources = "-f lavfi -i testsrc=s=32x24:r=10:d=1 -f lavfi -i sine=r=44100:d=1";
    for arguments in [
        format!("{sources} -c:v {codec} -g 4 -c:a pcm_s16le {name}"),
        format!("-i {name} -f rawvideo -pix_fmt rgb24 pictures -f s16le sound"),
    ] {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error"]).args(arguments.split(' ')).current_dir(scratch.path());
        assert!(ffmpeg.status().unwrap().success());
    }
    [name, "pictures", "sound"].map(|name| scratch.read(name))
}

struct Stage {
    game: Game,
    engine: Box<dyn Engine>,
    output: Output,
}

impl Stage {
    /// The film lies at 8,8 in channel 1 with a black bar over its right edge. Frame 2 holds.
    fn new(film: &[u8], waits: bool, info: VideoInfo) -> Self {
        let mut movie = MovieBuilder::new(64, 48);
        movie.draft.config.depth = 32;
        let info = VideoInfo { rect: Rect::new(0, 0, 32, 24), ..info };
        let (video, bar) =
            (movie.add("clip", MemberKind::Video(info), None), movie.rectangle("", 9, 48, true));
        let link = Link { folder: b"Work:Films".into(), file: b"clip.mov".into() };
        movie.draft.members.get_mut(&video).unwrap().record.link = Some(link);
        movie.sprite(1, 1..=2, movie.cell(video, 24, 20));
        movie.sprite(2, 1..=2, movie.cell(bar, 36, 0));
        movie.frame(1).tempo = waits.then_some(Tempo::WaitForVideo(1));
        movie.frame_script(2, "on exitFrame\ngo the frame").unwrap();
        let files = [("A.DIR".into(), movie.finish().unwrap()), ("films/CLIP.MOV".into(), film.into())];
        let game = Game::from_files(files);
        let engine = greenroom_director::open(&game, Options::default()).unwrap();
        Self { game, engine, output: Output::default() }
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.engine.step(&[], &mut self.output));
    }

    fn eval(&mut self, code: &str) -> String {
        self.engine.eval(code, &mut self.output).unwrap().unwrap_or_default()
    }

    /// Whether `area` shows this frame, with its corner at `left`, `top`.
    fn shows(&mut self, pictures: &[u8], frame: usize, area: Rect, [left, top]: [i32; 2]) -> bool {
        let picture = self.engine.draw(Redraw::Changed, &mut self.output);
        (area.top..area.bottom).flat_map(|y| (area.left..area.right).map(move |x| (x, y))).all(|(x, y)| {
            let theirs = pictures.as_chunks::<3>().0[frame * 32 * 24 + ((y - top) * 32 + x - left) as usize];
            picture.get(x as usize, y as usize) == Some(Rgb::from(theirs))
        })
    }
}

const UNCOVERED: Rect = Rect::new(8, 8, 36, 32);
const WHOLE: Rect = Rect::new(8, 8, 40, 32);

#[program_test("ffmpeg")]
fn a_film_plays_as_ffmpeg_decodes_it_while_the_tempo_waits() {
    for (name, kind) in [("a.mov", "quickTime 1000"), ("a.avi", "videoForWindows 60")] {
        let [bytes, pictures, sound] = film("cinepak", name);
        let (mut stage, mut heard) = (Stage::new(&bytes, true, VideoInfo::default()), Vec::new());
        for tick in 0..60 {
            stage.run(1);
            assert!(stage.shows(&pictures, tick / 6, UNCOVERED, [8, 8]), "{name}, tick {tick}");
            assert_eq!(stage.eval("the frame"), "1");
            heard.extend(stage.output.sound.iter().flat_map(|sample| sample[0].to_le_bytes()));
        }
        assert!(heard == sound && !stage.shows(&pictures, 9, WHOLE, [8, 8]));
        stage.run(1);
        assert_eq!(stage.eval("the frame && the movieTime of sprite 1 && the duration of cast 1"), "2 60 60");
        assert_eq!(stage.eval("the movieRate of sprite 1 = 0 and the quickTimePresent"), "1");
        assert_eq!(stage.eval("the digitalVideoType of member(1) && the timeScale of member(1)"), kind);
        assert_eq!(stage.output.problems.len(), 0);
        assert_eq!(tools::check(&stage.game, &()).unwrap().errors, []);
    }
}

#[program_test("ffmpeg")]
fn lingo_seeks_loops_reverses_and_crops() {
    let [bytes, pictures, _] = film("cinepak", "a.mov");
    let info = VideoInfo { paused_at_start: true, direct_to_stage: true, ..VideoInfo::default() };
    let mut stage = Stage::new(&bytes, false, info);
    for (code, ticks, time, frame) in [
        ("nothing", 20, "0", 0),
        ("set the movieTime of sprite 1 to 42", 1, "42", 7),
        ("set the movieRate of sprite 1 to -2", 6, "30", 5),
        ("set the stopTime of sprite 1 to 38\nset the movieRate of sprite 1 to 1", 30, "38", 6),
        (
            "set the loop of cast 1 to 1\nset the startTime of sprite 1 to 12\nset the movieRate of sprite 1 to 1",
            3,
            "15",
            2,
        ),
        ("set the frameRate of cast 1 to 30", 2, "21", 3),
        ("set the movieRate of sprite 1 to 0", 9, "21", 3),
    ] {
        stage.eval(code);
        stage.run(ticks);
        assert_eq!(stage.eval("the movieTime of sprite 1"), time, "{code}");
        assert!(stage.shows(&pictures, frame, WHOLE, [8, 8]), "{code}");
    }
    let tracks = "trackCount(sprite(1)) && trackType(member(1), 2) && trackStopTime(sprite(1), 1)";
    assert_eq!(stage.eval(tracks), "2 sound 60");
    assert_eq!(
        stage.eval("trackNextKeyTime(sprite(1), 1) && trackPreviousSampleTime(sprite(1), 1)"),
        "24 18"
    );
    stage.eval("puppetSprite 1, 1\nspriteBox 1, 0, 0, 16, 12\nset the crop of cast 1 to 1\nset the center of cast 1 to 1");
    stage.run(8);
    assert!(stage.shows(&pictures, 3, Rect::new(0, 0, 16, 12), [-8, -6]));
    stage.eval("setTrackEnabled(sprite(1), 1, 0)");
    stage.run(1);
    assert_eq!(stage.engine.draw(Redraw::Changed, &mut stage.output).get(4, 4), Some(Rgb::WHITE));
}

#[program_test("ffmpeg")]
fn a_save_resumes_alike_and_dirty_redraw_equals_full() {
    let ([bytes, ..], info) = (film("cinepak", "a.avi"), VideoInfo { looped: true, ..VideoInfo::default() });
    let [mut straight, mut resumed] = [(); 2].map(|()| Stage::new(&bytes, false, info));
    for tick in 0..150 {
        if tick % 17 == 16 {
            let save = resumed.engine.snapshot().unwrap();
            resumed = Stage::new(&bytes, false, info);
            resumed.engine.restore(&save).unwrap();
        }
        let [a, b] =
            [(&mut straight, Redraw::Changed), (&mut resumed, Redraw::Full)].map(|(stage, redraw)| {
                stage.run(1);
                stage.eval("set the movieRate of sprite 1 to 0.9");
                (stage.engine.draw(redraw, &mut stage.output).hash(), stage.output.sound.to_vec())
            });
        assert!(a == b, "tick {tick}");
    }
}

#[program_test("ffmpeg")]
fn a_wait_ends_for_another_codec_and_for_a_broken_film() {
    let mut stage = Stage::new(&film("mpeg4", "a.mov")[0], true, VideoInfo::default());
    stage.run(60);
    assert_eq!(stage.eval("the frame"), "1");
    stage.run(1);
    assert_eq!(stage.eval("the frame"), "2");
    assert!(stage.output.problems.contains(&Problem::unimplemented("video codec", "mp4v")));
    let errors = tools::check(&stage.game, &()).unwrap().errors;
    assert_eq!(errors.iter().map(|error| error.cause()).collect::<Vec<_>>(), ["codec mp4v"]);

    let mut stage = Stage::new(b"no film", true, VideoInfo::default());
    stage.run(6);
    assert_eq!(stage.eval("the frame"), "2");
    assert!(stage.output.problems.iter().any(|problem| problem.to_string().contains("CLIP.MOV")));
}

#[program_test("ffmpeg")]
fn the_controller_pauses_plays_and_seeks() {
    let [bytes, pictures, _] = film("qtrle", "a.mov");
    let info = VideoInfo { direct_to_stage: true, controller: true, ..VideoInfo::default() };
    let mut stage = Stage::new(&bytes, false, info);
    let click = |stage: &mut Stage, x| {
        stage.engine.step(&[Input::Move { x, y: 40 }, Input::Press(Key::Mouse)], &mut stage.output);
        stage.run(2);
        stage.engine.step(&[Input::Release(Key::Mouse)], &mut stage.output);
        stage.eval("(the movieRate of sprite 1 > 0) && the movieTime of sprite 1 / 10")
    };
    stage.run(12);
    assert_eq!([12, 32, 12].map(|x| click(&mut stage, x)), ["0 1", "0 3", "1 3"]);
    assert!(stage.shows(&pictures, 5, WHOLE, [8, 8]));
}

#[program_test("ffmpeg")]
fn a_text_track_gives_cue_points() {
    let scratch = Scratch::default();
    let marks = "1\n00:00:00,200 --> 00:00:00,600\ndoor\n\n2\n00:00:00,600 --> 00:00:01,000\nbell\n";
    std::fs::write(scratch.path().join("marks.srt"), marks).unwrap();
    let arguments = "-v error -f lavfi -i testsrc=s=32x24:r=10:d=1 -i marks.srt -c:v rpza -c:s mov_text -tag:s text a.mov";
    assert!(
        Command::new("ffmpeg")
            .args(arguments.split(' '))
            .current_dir(scratch.path())
            .status()
            .unwrap()
            .success()
    );
    let mut stage = Stage::new(&scratch.read("a.mov"), false, VideoInfo::default());
    stage.run(24);
    assert_eq!(
        stage.eval("the cuePointNames of member(1) && the cuePointTimes of member(1)"),
        r#"["door", "bell"] [200, 600]"#
    );
    let passed = "the mostRecentCuePoint of sprite 1 && isPastCuePoint(sprite(1), \"bell\")";
    assert_eq!(stage.eval(passed), "1 0");
    stage.run(24);
    assert_eq!(stage.eval(passed), "2 1");
}
