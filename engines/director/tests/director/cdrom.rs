//! What CD-ROM titles ask of the computer: files, settings, discs and their music.

use greenroom_core::{Input, Key, Options};
use greenroom_director::format::Platform;
use greenroom_director::tools::MovieBuilder;
use greenroom_files::{DiscWriter, Game, Span};

use crate::playing::Stage;

fn movie() -> Vec<u8> {
    let mut movie = MovieBuilder::new(200, 100);
    movie.draft.config.platform = Platform::Windows;
    movie.frame_script(1, "on exitFrame\ngo the frame").unwrap();
    movie.finish().unwrap()
}

fn alone() -> Stage {
    let files = [("A.DIR", movie()), ("SETUP.INI", b"[Game]\r\nLevel = 3\r\n".into())];
    Stage::open(&Game::from_files(files.map(|(name, bytes)| (name.into(), bytes))), Options::default())
}

fn disc(volume: &str, files: &[(&str, &[u8])]) -> DiscWriter {
    let mut disc = DiscWriter::new(volume);
    files.iter().for_each(|(path, contents)| _ = disc.add(path, contents).unwrap());
    disc
}

fn of_images(files: Vec<(&str, Vec<u8>)>) -> Stage {
    let spans = files.into_iter().map(|(name, bytes)| (name.into(), Span::from(bytes)));
    Stage::open(&Game::from_spans(spans).unwrap(), Options::default())
}

/// Each line is Lingo, and after ` => ` what it gives.
#[track_caller]
fn answers(stage: &mut Stage, lines: &str) {
    let mut wrong = Vec::new();
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (code, expected) =
            line.split_once(" =>").map_or((line, None), |(code, it)| (code, Some(it.trim())));
        let answer = stage.engine.eval(code, &mut stage.output).map(Option::unwrap_or_default);
        if answer.as_ref().is_ok_and(|answer| expected.is_none_or(|it| it == answer)) {
            continue;
        }
        wrong.push(format!("{line}: {answer:?}"));
    }
    assert!(wrong.is_empty() && stage.output.problems.is_empty(), "{wrong:#?} {:?}", stage.output.problems);
}

#[test]
fn buddy_api_keeps_ini_files_and_the_registry() {
    answers(
        &mut alone(),
        r#"baReadIni("game", "level", "none", the pathName & "SETUP.INI") => 3
        baWriteIni("Game", "Name", "Ada", the pathName & "SETUP.INI") => 1
        baReadIni("Game", "Name", "", the pathName & "SETUP.INI") & baReadIni("Game", "Level", "", the pathName & "SETUP.INI") => Ada3
        baReadIni("Sound", "On", "none", "OWN.INI") => none
        baWriteIni("Sound", "On", "yes", "OWN.INI") => 1
        baFileExists(baSysFolder("windows") & "OWN.INI") => 1
        baDeleteIniEntry("Sound", "On", "OWN.INI")
        baReadIni("Sound", "On", "none", "OWN.INI") => none
        baWriteRegNumber("Software\Maker\Game", "Score", 12, "HKEY_CURRENT_USER") => 1
        baReadRegNumber("software\maker\game", "score", 0, "HKEY_CURRENT_USER") + 1 => 13
        baReadRegString("Software\Maker\Game", "Score", "none", "HKEY_LOCAL_MACHINE") => none
        baRegKeyList("Software\Maker", "HKEY_CURRENT_USER") => ["Game"]
        baDeleteReg("Software\Maker\Game", "Score", "HKEY_CURRENT_USER") => 1
        baRegValueList("Software\Maker\Game", "HKEY_CURRENT_USER") => []"#,
    );
}

#[test]
fn every_way_to_files_sees_the_same_ones_and_what_was_shipped_stays() {
    answers(
        &mut alone(),
        r#"baCreateFolder("C:\saves") => 1
        set file = FileIO(mNew, "write", "C:\saves\one.txt")
        file(mWriteString, "first second")
        file(mDispose)
        baFileSize("C:\saves\one.txt") => 12
        set misc = Misc_X(mNew)
        misc(mCopyFile, "C:\saves\one.txt", "C:\saves\two.txt") => 1
        baFileList("C:\saves", "*.TXT") => ["one.txt", "two.txt"]
        set four = new(xtra("FileXtra4"))
        fx_FileRename(four, "C:\saves\two.txt", "C:\saves\six.dat") => 1
        fx_FileDelete(four, "C:\saves\two.txt") && fx_ErrorNumber(four) => 0 -7
        set io = Xio(mNew)
        io(mDeleteFile, "C:\saves\one.txt")
        DirectoryToList("C:\saves") => ["six.dat"]
        set file = FileIO(mNew, "read", "C:\saves\six.dat")
        file(mReadWord) => first
        DeleteFile(the pathName & "SETUP.INI") => -5
        CopyFile("C:\saves\six.dat", "D:\six.dat") => -9
        baFileExists("C:\saves\one.txt") => 0"#,
    );
}

#[test]
fn each_disc_is_a_drive_and_a_volume() {
    let first = disc("QUEST_1", &[("A.DIR", &movie()), ("DATA/ID.TXT", b"one")]);
    let second = disc("QUEST_2", &[("DATA/ID.TXT", b"two"), ("DATA/END.TXT", b"end")]);
    answers(
        &mut of_images(vec![("1.iso", first.iso()), ("2.iso", second.iso())]),
        r#"DrivesToList() => ["C:", "D:", "E:"]
        baDiskInfo("e", "name") && baDiskInfo("e", "type") => QUEST_2 CD-ROM
        baFindDrive("c", "DATA\END.TXT") => E:\
        baFileExists("D:\DATA\END.TXT") & baFileExists("E:\DATA\END.TXT") & baFileExists("F:\DATA\END.TXT") => 010
        getNthFileNameInFolder("E:\DATA", 1) && getNthFileNameInFolder("D:\DATA", 1) => END.TXT ID.TXT
        set label = LabelDrv(mNew)
        label(mGetDrive, "QUEST_2") & label(mGetDrive, "OTHER") => E
        set one = FileIO(mNew, "read", "QUEST_1:DATA:ID.TXT")
        set two = FileIO(mNew, "read", "QUEST_2:DATA:ID.TXT")
        set same = FileIO(mNew, "read", "E:\DATA\ID.TXT")
        one(mReadFile) && two(mReadFile) && same(mReadFile) => one two two"#,
    );
}

/// Tracks 2 and 3 last a second each, and all of a track's samples are its number times 1,000.
fn with_music() -> Stage {
    let mut bin = disc("QUEST", &[("A.DIR", &movie())]).bin();
    let mut cue = DiscWriter::cue("quest.bin");
    for number in [2_i16, 3] {
        let sector = bin.len() / 2352;
        cue += &format!("TRACK {number:02} AUDIO\nINDEX 01 00:{:02}:{:02}\n", sector / 75, sector % 75);
        bin.extend((number * 1000).to_le_bytes().repeat(2 * 44100));
    }
    of_images(vec![("quest.cue", cue.into()), ("quest.bin", bin)])
}

/// How many ticks each level is heard for.
fn listen(stage: &mut Stage, ticks: u32) -> Vec<(i16, usize)> {
    let hear = |_| {
        stage.output.sound.fill([0; 2]);
        stage.run(1);
        stage.output.sound[400][1]
    };
    let levels: Vec<_> = (0..ticks).map(hear).collect();
    levels.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())).collect()
}

#[test]
fn a_cue_sheets_tracks_play_by_xobject_and_by_mci() {
    let stage = &mut with_music();
    answers(stage, "set cd = AppleAudioCD(mNew)\ncd(mLastTrack) => 3\ncd(mPlayTrack, 2)");
    assert_eq!(listen(stage, 90), [(2000, 60), (3000, 30)]);
    answers(stage, "cd(mCurrentTrack) && cd(mStatus) => 3 Audio play in progress\ncd(mPause)");
    assert_eq!(listen(stage, 10), [(0, 10)]);
    answers(stage, "cd(mContinue)");
    assert_eq!(listen(stage, 40), [(3000, 30), (0, 10)]);
    answers(
        stage,
        r#"cd(mStatus) => Audio play operation completed
        mci "open cdaudio alias music"
        mci "set music time format tmsf"
        mci "play music from 2 to 3""#,
    );
    assert_eq!(listen(stage, 70), [(2000, 60), (0, 10)]);
}

#[test]
fn the_pointer_the_keys_and_the_screen_are_the_games_own() {
    let stage = &mut alone();
    stage.engine.step(&[Input::Press(Key::Space)], &mut stage.output);
    answers(
        stage,
        r#"bgOneKey(49) && bgAllKeys() => 1 [49]
        set mover = MoveMouse(mNew)
        mover(mSetMouseLoc, the stageLeft + 30, the stageTop + 20)
        the mouseH && the mouseV => 30 20
        baSetDisplay(800, 600, 16, "temp", 0) => 0
        baScreenInfo("width") && baScreenInfo("depth") => 800 32
        set rear = RearWindow(mNew, "M")
        rear(mGetScreenBottom) => 600"#,
    );
}
