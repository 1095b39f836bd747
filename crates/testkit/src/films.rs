//! Films in codecs that ffmpeg reads but cannot write.

/// An AVI film of ten frames a second, with a palette for `depth` bits.
pub fn avi(code: &[u8; 4], depth: u32, [width, height]: [u32; 2], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let chunk = |tag: &[u8], body: &[u8]| {
        [tag, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
    };
    let list = |tag: &[u8], body: &[u8]| chunk(b"LIST", &[tag, body].concat());
    let bytes = |numbers: &[u32]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let (video, code) = (u32::from_le_bytes(*b"vids"), u32::from_le_bytes(*code));
    let stream = bytes(&[video, 0, 0, 0, 0, 1, 10, 0, chunks.len() as u32, 0, 0, 0, 0, 0]);
    let mut format = bytes(&[40, width, height, 1 | depth << 16, code, 0, 0, 0, 0, 0]);
    format.extend((0..1_u32 << depth).flat_map(|index| ((index * 0x0B_1D_35) & 0xFF_FFFF).to_le_bytes()));
    let described = list(b"strl", &[chunk(b"strh", &stream), chunk(b"strf", &format)].concat());
    let header = list(b"hdrl", &[chunk(b"avih", &[0; 56]), described].concat());
    let movie: Vec<u8> = chunks.iter().flat_map(|(tag, body)| chunk(*tag, body)).collect();
    chunk(b"RIFF", &[b"AVI ".as_slice(), &header, &list(b"movi", &movie)].concat())
}
