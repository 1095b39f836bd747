//! Later Lingo: 3D, Havok, Flash sprites, images and Xtras. The demo is too old for them, so the subject is made here.

use std::sync::LazyLock;

use greenroom_core::Random;
use greenroom_director::tools::MovieBuilder;

use crate::sentences::{LINGO_VALUES, LINGO_WORDS, fill, lingo_word};
use crate::{Seeds, Subjects};

const PRELUDE: &str = r#"the colorDepth = 32
w = new(#shockwave3d)
w.defaultRect = rect(0, 0, 48, 32)
channel(1).makeScriptedSprite(w, point(24, 16))
c = w.camera[1]
t = w.newTexture("t", #fromImageObject, image(4, 4, 32))
c.addOverlay(t, point(1, 1), 0)
s = w.newShader("s", #standard)
s.texture = t
b = w.newModel("b", w.newModelResource("box", #box))
b.shaderList = s
repeat with modifier in [#collision, #meshDeform, #lod, #toon, #keyframePlayer]
  b.addModifier(modifier)
end repeat
ball = w.newModel("ball", w.newModelResource("ball", #sphere))
ball.resource.resolution = 2
ball.translate(0, 60, 0)
p = w.newModelResource("sparks", #particle)
p.emitter.numParticles = 5
w.newModel("sparks", p)
mesh = w.newMesh("mesh", 1, 3, 0, 3, 3)
mesh.vertexList = [vector(0, 0, 0), vector(9, 0, 0), vector(0, 9, 0)]
mesh.face[1].vertices = [1, 2, 3]
w.newModel("mesh", mesh)
g = w.newGroup("g")
l = w.newLight("l", #spot)
h = new(#havok)
h.initialize(w, 0.1, 0.0254)
r = h.makeMovableRigidBody("b", 10, true, #box)
h.makeFixedRigidBody("ball", true, #sphere)
f = new(#flash)
f.fileName = "movie.swf"
channel(2).makeScriptedSprite(f, point(40, 30))
v = new(#vectorShape)
v.vertexList = [[#vertex: point(0, 0)], [#vertex: point(9, 2)], [#vertex: point(3, 9)]]
channel(3).makeScriptedSprite(v, point(9, 9))
words = new(#text)
words.text = "one two"
channel(4).makeScriptedSprite(words, point(0, 0))
art = new(#bitmap)
art.image = image(9, 7, 32)
channel(5).makeScriptedSprite(art, point(30, 9))
xml = new(xtra "XmlParser")
xml.parseString("<a b='c'><d/>e</a>")
bytes = byteArray("some bytes")"#;

/// By the beginning of a table's heading: what its terms are tried on.
const RECEIVERS: &[(&str, &[&str])] = &[
    ("Lists", &["[3, 1, 2]", "[#a: 1]", "point(1, 2)", "rect(1, 2, 3, 4)"]),
    ("Vectors", &["vector(1, 2, 3)", "b.transform.position"]),
    ("Transforms", &["transform()", "b.transform", "c.transform"]),
    ("Colours", &["rgb(1, 2, 3)", "paletteIndex(9)"]),
    ("Dates", &["date(1999, 1, 2)"]),
    ("Sprites", &["sprite(1)", "sprite(2)", "sprite(3)", "sprite(4)", "sprite(5)"]),
    ("Sprite channels", &["channel(5)", "channel(6)"]),
    ("Sound channels", &["sound(1)"]),
    ("Images", &["art.image", "image(9, 7, 8)", "image(9, 7, 1)", "(the stage).image", "words.image"]),
    ("Windows", &["(the stage)", "window(\"w\")"]),
    ("Every member", &["w", "f", "v", "words", "art", "h"]),
    ("Members with text", &["words", "words.word[2]"]),
    ("Bitmaps", &["art"]),
    ("Text members", &["words"]),
    ("Vector shapes", &["v"]),
    ("Flash movies, as", &["sprite(2)"]),
    ("Flash movies", &["f"]),
    ("Shockwave 3D members, as", &["sprite(1)"]),
    ("Shockwave 3D members", &["w"]),
    ("Havok members", &["h"]),
    ("Havok: rigid", &["r"]),
    ("Havok: correctors", &["r.corrector"]),
    ("Havok: springs", &["h.makeSpring(\"k\", \"b\", \"ball\")"]),
    ("3D: groups", &["g", "b", "c", "l", "ball"]),
    ("3D: models", &["b", "ball"]),
    ("3D: lights", &["l"]),
    ("3D: cameras", &["c"]),
    ("3D: fog", &["c.fog"]),
    ("3D: overlays", &["c.overlay[1]"]),
    ("3D: shaders", &["s"]),
    ("3D: textures", &["t"]),
    ("3D: model resources", &["b.resource", "ball.resource", "p", "mesh"]),
    ("3D: faces", &["mesh.face[1]"]),
    ("3D: emitters", &["p.emitter"]),
    ("3D: ranges", &["p.colorRange", "p.sizeRange", "p.blendRange"]),
    ("3D: motions", &["w.motion[1]"]),
    ("3D: keyframe", &["b.keyframePlayer"]),
    ("3D: the collision", &["b.collision"]),
    ("3D: the level", &["b.lod"]),
    ("3D: the mesh", &["b.meshDeform"]),
    ("3D: its meshes", &["b.meshDeform.mesh[1]"]),
    ("3D: their lists", &["b.meshDeform.mesh[1].textureLayer"]),
    ("3D: their texture", &["b.meshDeform.mesh[1].textureLayer[1]"]),
    ("3D: the toon", &["b.toon"]),
    ("The XmlParser", &["xml", "xml.child[1]"]),
    ("The ByteArray", &["bytes"]),
    ("The FileIO Xtra", &["new(xtra \"FileIO\")"]),
    ("The Multiuser", &["new(xtra \"Multiuser\")"]),
    ("The FileXtra4", &["new(xtra \"FileXtra4\")"]),
];

const VALUES: &[&str] = &[
    "vector(%, %, %)",
    "vector(0, 0, 0)",
    "vector(1e38, 0.5, -1e38)",
    "vector(sqrt(-1.0), 1, 0)",
    "[vector(%, 0, 1), vector(0, %, 0), vector(1, 1, %)]",
    "[vector(0, 0, %), %]",
    "[%, %, %]",
    "b.transform",
    "b",
    "g",
    "c",
    "s",
    "t",
    "w",
    "mesh",
    "art",
    "art.image",
    "\"b\"",
    "\"ball\"",
    "\"t\"",
    "\"new\"",
    "#world",
    "#cylinder",
    "#plane",
    "#all",
    "#detailed",
    "#orthographic",
    "#wire",
    "#mode3D",
    "#timeMS",
    "[#blend: %, #ink: %, #dither: 1, #maskImage: art.image.createMask(), #lineSize: %]",
];

/// The writer knows only version 4. An empty movie with no score differs from version 11's in its number alone.
fn empty_movie() -> Vec<u8> {
    let mut movie = MovieBuilder::new(64, 48).finish().expect("an empty movie");
    for at in 0..movie.len() - 48 {
        match &movie[at..at + 10] {
            [b'V', b'W', b'S', b'C', ..] => movie[at..at + 4].copy_from_slice(b"junk"),
            b"VWCF\0\0\0\x50\0\x50" => {
                for field in [at + 10, at + 44] {
                    movie[field..field + 2].copy_from_slice(&0x782_u16.to_be_bytes());
                }
            }
            _ => {}
        }
    }
    movie
}

pub fn files() -> Vec<(String, Vec<u8>)> {
    let tour = format!("start \"A.DIR\"\nticks 30\n2 evaltext {PRELUDE:?}\n").replace("\\'", "'");
    let flash = crate::flash::files().swap_remove(0);
    vec![("A.DIR".into(), empty_movie()), flash, ("tour.txt".into(), tour.into())]
}

/// Calls, reads or sets a term on something that has it.
pub fn sentence(random: &mut Random) -> String {
    static ALL_VALUES: LazyLock<Vec<&str>> = LazyLock::new(|| [LINGO_VALUES, VALUES].concat());
    let word = lingo_word(random);
    let receivers = RECEIVERS.iter().find(|(start, _)| word.heading.starts_with(start)).map(|row| row.1);
    let forms: &[&str] = match receivers {
        None if random.below(2) == 0 => &["h.step(0.1, 2)", "mesh.build()", "updateStage"],
        None => &["x = $W($L)", "the $W = $V", "y = $V.$W($L)"],
        _ if word.is_called => {
            &["y = $S.$W()", "y = $S.$W($V)", "y = $S.$W($V, $V)", "x = $S.$W($V, $V, $L)"]
        }
        _ if word.is_indexed => &["$S.$W[$V] = $V", "$S.$W[1] = $V", "x = $S.$W[$V]", "$S.$W = $V"],
        _ if word.is_set => &["$S.$W = $V", "$S.$W = $V", "$S.$W = $V", "x = $S.$W"],
        _ => &["x = $S.$W"],
    };
    fill(random, forms, &[word.name], receivers.unwrap_or_default(), &ALL_VALUES)
}

/// Fails if a receiver is void or a heading has gone, since their terms would then never be tried.
pub fn seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    let player = &mut subjects.get(name).under_way().0;
    for (start, receivers) in RECEIVERS {
        assert!(
            LINGO_WORDS.iter().any(|word| word.heading.starts_with(start)),
            "no table begins with {start}"
        );
        for receiver in *receivers {
            assert_eq!(player.eval(&format!("voidP({receiver})")), Ok(Some("0".into())), "{receiver}");
        }
    }
    let mut random = Random::new(11);
    (0..60).map(|_| String::from_iter((0..10).map(|_| sentence(&mut random) + "\n\n")).into()).collect()
}
