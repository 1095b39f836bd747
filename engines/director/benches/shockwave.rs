//! Many alpha sprites, and lists and strings of growing size.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use greenroom_core::{Options, Output, Redraw, TICKS_PER_SECOND};
use greenroom_director::assets::{Assets, Bitmap, Image};
use greenroom_director::draw::{Depth, Look, Scene, Screen, Sprite};
use greenroom_director::tools::MovieBuilder;
use greenroom_files::{Game, Tree};
use greenroom_gfx::{Point, Rect, Surface};

const TICKS: u32 = 120;
const ROUNDS: u32 = 5;

fn fastest(mut work: impl FnMut()) -> Duration {
    let round = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..ROUNDS).map(round).min().unwrap_or_default()
}

fn alpha_sprites() {
    let pixels = (0..32 * 32).map(|index| [200, 40, 40, (index % 32 * 8) as u8]).collect();
    let image = Image::Made(Arc::new(Bitmap::of_pixels(Surface::from_pixels(32, 32, pixels).unwrap())));
    let look = Look::Bitmap { image, mask: None, alpha_threshold: Some(0) };
    let (mut assets, mut output) = (Assets::new(&Tree::default(), []), Output::default());
    let mut screen = Screen::new(Scene::new(640, 480, Depth::Direct));
    let spent = fastest(|| {
        for tick in 0..TICKS as i32 {
            let sprite = |index: i32| {
                let at = Point::new((index * 37 + tick * 3) % 608, (index * 91 + tick * 2) % 448);
                Sprite::new(index as u16, Rect::sized(at, 32, 32), look.clone())
            };
            let sprites = (1..=1000).map(sprite).collect();
            screen.present(Scene { sprites, ..Scene::new(640, 480, Depth::Direct) }, &mut assets);
            black_box(screen.draw(Redraw::Changed, &mut assets, &mut output));
        }
    });
    let speed = f64::from(TICKS) / f64::from(TICKS_PER_SECOND) / spent.as_secs_f64();
    println!("1,000 moving alpha sprites: {speed:.1} times real time");
}

fn growth(what: &str, start: &str, step: &str) {
    let game = Game::from_files([("A.DIR".to_owned(), MovieBuilder::new(8, 8).finish().unwrap())]);
    let [small, large] = [20_000, 200_000].map(|count| {
        let code = format!("set x = {start}\nrepeat with i = 1 to {count}\n{step}\nend repeat");
        let mut engine = greenroom_director::open(&game, Options::default()).unwrap();
        fastest(|| drop(engine.eval(&code, &mut Output::default()).unwrap()))
    });
    println!(
        "{what}: ten times the size costs {:.1} times as much",
        large.as_secs_f64() / small.as_secs_f64()
    );
}

fn main() {
    alpha_sprites();
    growth("list", "[]", "append x, i");
    growth("sorted property list", "[:]\nsort x", "addProp x, i, i");
    growth("string, joined", "EMPTY", "set x = x & \"ab\"");
    growth("string, put after", "EMPTY", "put \"ab\" after x");
}
