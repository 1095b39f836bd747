//! Names the archives and installers that are not opened here, and what unpacks each.

use greenroom_core::Error;

use crate::File;

const UNAR: &str = "unpack it with `unar -k visible` (The Unarchiver), which keeps resource forks";
const CABEXTRACT: &str = "unpack it with `cabextract`";
const SEVEN_ZIP: &str = "unpack it with 7-Zip";
const RUN_IT: &str = "run it under Wine or on Windows, and name the folder that it installs";
const RUN_ON_A_MAC: &str =
    "run it in a Mac emulator such as Basilisk II, and name the folder that it installs";

/// A mark, what bears it, and the advice.
type Kind = (&'static [u8], &'static str, &'static str);

/// By a file's first bytes.
const ARCHIVES: &[Kind] = &[
    (b"SIT!", "a StuffIt archive", UNAR),
    (b"StuffIt", "a StuffIt archive", UNAR),
    (b"ST46", "a StuffIt installer", UNAR),
    (b"ST50", "a StuffIt installer", UNAR),
    (b"ST60", "a StuffIt installer", UNAR),
    (b"ST65", "a StuffIt installer", UNAR),
    (b"STin", "a StuffIt installer", UNAR),
    (b"\xab\xcd\x00\x54", "a DiskDoubler file", UNAR),
    (b"DDA2", "a DiskDoubler archive", UNAR),
    (b"SVCT", "an Installer VISE archive", RUN_ON_A_MAC),
    (b"MSCF\0\0\0\0", "a Microsoft cabinet", CABEXTRACT),
    (b"ISc(", "an InstallShield cabinet", "unpack it with `unshield x`"),
    (b"\x13\x5d\x65\x8c", "an InstallShield 3 archive", "unpack it with `unshieldv3` or `deark`"),
    (b"SZDD\x88\xf0", "a file that Microsoft's COMPRESS packed", "unpack it with `msexpand` or 7-Zip"),
    (b"KWAJ\x88\xf0", "a file that Microsoft's COMPRESS packed", "unpack it with `deark` or Windows' EXPAND"),
    (b"\x60\xea", "an ARJ archive", SEVEN_ZIP),
    (b"\x1f\x8b\x08", "a gzip file", "unpack it with `gunzip`"),
];

/// By what a Windows program says of itself.
const INSTALLERS: &[Kind] = &[
    (b"Inno Setup", "an Inno Setup installer", "unpack it with `innoextract`"),
    (b"NullsoftInst", "an NSIS installer", SEVEN_ZIP),
    (b"WiseMain", "a Wise installer", RUN_IT),
    (b"Wise Installation", "a Wise installer", RUN_IT),
    (b"MSCF\0\0\0\0", "an installer that holds a Microsoft cabinet", CABEXTRACT),
    (b"InstallShield", "an InstallShield installer", RUN_IT),
    (b"Installer VISE", "an Installer VISE installer", RUN_IT),
];

fn kind_of(file: &File) -> Option<(&'static str, &'static str)> {
    let start = file.data.head(4096).ok()?;
    let holds = |bytes: &[u8], mark: &[u8]| bytes.windows(mark.len()).any(|window| window == mark);
    let named = |&(_, what, advice): &Kind| (what, advice);
    // Compact Pro has no mark. Its header is 1, the number of the volume, two bytes, and where its index lies.
    let index_fits = |offset: [u8; 4]| (8..file.data.size()).contains(&u32::from_be_bytes(offset).into());
    match *start {
        [b'M', b'Z', ..] => {
            let program = file.data.head(1 << 20).ok()?;
            INSTALLERS.iter().find(|(mark, ..)| holds(&program, mark)).map(named)
        }
        [_, _, b'-', b'l', b'h', _, b'-', ..] => Some(("an LHA archive", SEVEN_ZIP)),
        [1, 1, _, _, a, b, c, d, ..] if index_fits([a, b, c, d]) => Some(("a Compact Pro archive", UNAR)),
        _ if holds(&start, b"(This file must be converted with BinHex") => Some(("a BinHex file", UNAR)),
        _ => ARCHIVES.iter().find(|(mark, ..)| start.starts_with(mark)).map(named),
    }
}

/// `None`: the file is no such archive or installer.
pub fn refusal_of_packed(file: &File) -> Option<Error> {
    kind_of(file).map(|(what, advice)| Error::unsupported(format!("{what}: {advice}")).in_file(&file.path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_named_with_what_unpacks_it() {
        for (start, what, tool) in [
            (b"SIT!\0\x01\0\0\x10\0rLau".as_slice(), "StuffIt", "unar"),
            (b"StuffIt (c)1997-1998 Aladdin", "StuffIt", "unar"),
            (b"From: someone\r\r(This file must be converted with BinHex 4.0)\r:", "BinHex", "unar"),
            (b"\x01\x01\x12\x34\0\0\0\x20", "Compact Pro", "unar"),
            (b"ISc(\x04\0\0\x01", "InstallShield cabinet", "unshield"),
            (b"MZ\x90\0 stub MSCF\0\0\0\0", "Microsoft cabinet", "cabextract"),
        ] {
            let cause = refusal_of_packed(&File::new("x", [start, &[0; 64]].concat())).unwrap().to_string();
            assert!(cause.contains(what) && cause.contains(tool), "{cause}");
        }
        assert_eq!(refusal_of_packed(&File::new("x", b"MZ and no more".to_vec())), None);
    }
}
