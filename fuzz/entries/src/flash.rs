//! Flash has no demo, so its subject is assembled here.

use greenroom_core::{Input, Key, Options, Output, Random, Redraw};
use greenroom_files::Game;
use greenroom_flash::tools::assemble;

/// Things to work on, and `name(object, n)`, which gives the name of one of an object's members.
const PRELUDE: &str = "
    1 'clip 2 createEmptyMovieClip() pop  1 'inner 2 $clip .createEmptyMovieClip() =inner
    20 40 4 4 2 'field 6 createTextField() pop  $field 'text_<b>and</b>_more .text=
    50 255 2 $clip .beginFill() pop  0 2 2 $clip .lineStyle() pop
    9 30 2 $clip .lineTo() pop  30 9 40 40 4 $clip .curveTo() pop
    $clip { $this $this ._x 1 + 64 % ._x= } .onEnterFrame=  $clip { 'pressed trace } .onPress=
    '<a><b>c</b><d/></a> 1 new:XML =xml  3 'b 1 3 #42 =list  0 new:TextFormat =format
    { $arguments 0 get =it  1 0 null $it 4 ASSetPropFlags() pop  1 0 null $it .__proto__ 4 ASSetPropFlags() pop
      0 #42 =names  $it #55 :next dup null == if:done 1 $names .push() pop goto:next :done pop
      $names $arguments 1 get $names .length % get return } =name ";

const OBJECTS: &str = "$_root,$clip,$clip,$inner,$field,$field,$xml,$xml .firstChild,$list,$list,$format,$a,$b,$c,$Math,\
    $Key,$Mouse,$Stage,$Selection,$System,$_global,$Object,$name,$String,$AsBroadcaster,0 new:Date,0 new:Object,\
    'héllo 1 new:String,1e21 1 new:Number,$clip 1 new:Color,$clip 1 new:Sound,0 new:LoadVars,0 new:MovieClipLoader,\
    'kept 1 $SharedObject .getLocal(),$clip .transform,0 $flash .geom 'Matrix #53,0 $flash .geom 'Rectangle #53,\
    0 $flash .geom 'Point #53,0 $flash .geom 'ColorTransform #53,0 $flash .filters 'GlowFilter #53,\
    0 $flash .filters 'BlurFilter #53,0 $flash .filters 'ColorMatrixFilter #53,0 new:ContextMenu";
const VALUES: &str = "0,1,2,-1,7,100,0.5,16384,65535,2147483647,-2147483648,4294967295,1e300,-1e300,nan,inf,null,undefined,\
    ','a,'_x,'clip,'../field,'_level1,'movie.swf,'linear,'center,'<p><li>&amp;é</font>,{ $this return },\
    { 0 $this .removeMovieClip() return },$a 1 #42";

pub fn files() -> Vec<(String, Vec<u8>)> {
    let tour = "5 move 20 20\n10 press mouse\n15 release mouse\n20 press a\n60 release a\n";
    let movie = assemble(8, &format!("{PRELUDE} frame stop"));
    vec![("movie.swf".into(), movie), ("tour.txt".into(), tour.into())]
}

/// Calls, reads or sets any member of an object, or runs any action.
pub fn sentence(random: &mut Random) -> String {
    fn any(list: &'static str, random: &mut Random) -> &'static str {
        let choices: Vec<_> = list.split(',').collect();
        choices[random.below(choices.len() as u32) as usize]
    }
    let value = |random: &mut Random| any(if random.below(4) == 0 { OBJECTS } else { VALUES }, random);
    let member = format!("{} dup {} swap 2 name()", any(OBJECTS, random), random.below(200));
    let (count, result) = (random.below(7), any("=a,=b,=c,pop,pop", random));
    let arguments = Vec::from_iter((0..count).map(|_| value(random))).join(" ");
    match random.below(10) {
        0 => format!("{member} get {result}"),
        1..=3 => format!("{member} {} set", value(random)),
        4 => format!("{arguments} #{:02x} {result}", 1 + random.below(0x69)),
        _ => format!("{arguments} {count} {member} #52 {result}"),
    }
}

pub fn script_seeds() -> Vec<Vec<u8>> {
    let mut random = Random::new(8);
    (0..20).map(|_| String::from_iter((0..10).map(|_| sentence(&mut random) + "\n\n")).into()).collect()
}

/// The input is words for the assembler. Its length chooses the version.
pub fn script(input: &[u8]) {
    let version = [8, 8, 8, 7, 6, 5][input.len() % 6];
    let movie = assemble(version, &format!("{PRELUDE} frame {} stop", String::from_utf8_lossy(input)));
    let game = Game::from_files([("movie.swf".into(), movie)]);
    let Ok(mut engine) = greenroom_flash::open(&game, Options::default()) else { return };
    let mut output = Output::default();
    let input = [Input::Move { x: 9, y: 9 }, Input::Press(Key::Mouse), Input::Type("a".into())];
    for input in [&[][..], &[], &input, &[Input::Release(Key::Mouse)]] {
        engine.step(input, &mut output);
        engine.draw(Redraw::Changed, &mut output);
    }
    if let Ok(save) = engine.snapshot() {
        assert_eq!(engine.restore(&save), Ok(()), "its own save is refused");
    }
}
