//! Mesa's software rasteriser through OSMesa: one vertex buffer, a call a texture, unlit, nearest texel.
//!
//! The `unsafe` here is sound because each function is called with the signature that OpenGL 1.5 or OSMesa
//! gives it, on the thread whose context is current, and because every pointer is to a buffer of the stated
//! size that outlives its use: the library and the frame are never freed, and OpenGL copies the rest.
#![allow(unsafe_code, reason = "calls into a C library")]

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

use greenroom_gfx::{Mat4, Picture, Vec3};
use libloading::Library;

use crate::Result;

const SIZE: [i32; 2] = [640, 480];
const NEAR: f64 = 2.0;
/// In halves of the picture's height, as the engine has it.
const FOCAL: f64 = 1.57;

const RGBA: u32 = 0x1908;
const UNSIGNED_BYTE: u32 = 0x1401;
const FLOAT: u32 = 0x1406;
const TEXTURE_2D: u32 = 0x0de1;
const TEXTURE_FILTERS: [u32; 2] = [0x2800, 0x2801];
const NEAREST: i32 = 0x2600;
const TEXTURE_ENV: u32 = 0x2300;
const TEXTURE_ENV_MODE: u32 = 0x2200;
const REPLACE: i32 = 0x1e01;
const DEPTH_TEST: u32 = 0x0b71;
const CULL_FACE: u32 = 0x0b44;
const ARRAY_BUFFER: u32 = 0x8892;
const STATIC_DRAW: u32 = 0x88e4;
const VERTEX_AND_UV_ARRAYS: [u32; 2] = [0x8074, 0x8078];
const MODELVIEW: u32 = 0x1700;
const PROJECTION: u32 = 0x1701;
const COLOUR_AND_DEPTH: u32 = 0x4100;
const TRIANGLES: u32 = 4;

type Pointer = *const c_void;
type Triangle = (usize, [(Vec3, [f32; 2]); 3]);

macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $kind:ty),*) $(-> $result:ty)?) => {
        unsafe {
            let function = $library.get::<unsafe extern "C" fn($($kind),*) $(-> $result)?>(stringify!($name).as_bytes());
            function.expect("a function of OpenGL")($($value),*)
        }
    };
}

pub struct Llvmpipe {
    gl: &'static Library,
    /// OpenGL writes to it behind our back.
    frame: &'static [Cell<[u8; 4]>],
    /// The first vertex and the count, by texture.
    batches: Vec<[i32; 2]>,
}

impl Llvmpipe {
    pub fn new(textures: &[Picture], triangles: &[Triangle]) -> Result<Self> {
        let gl: &Library = Box::leak(Box::new(unsafe { Library::new("libOSMesa.so.8") }?));
        let frame = vec![Cell::new([0; 4]); (SIZE[0] * SIZE[1]) as usize].leak();
        let context = call!(gl, OSMesaCreateContextExt(RGBA => u32, 24 => i32, 0 => i32, 0 => i32, ptr::null() => Pointer) -> Pointer);
        let is_current = !context.is_null()
            && call!(gl, OSMesaMakeCurrent(context => Pointer, frame.as_ptr().cast() => Pointer, UNSIGNED_BYTE => u32, SIZE[0] => i32, SIZE[1] => i32) -> u8)
                != 0;
        if !is_current {
            return Err("OSMesa gives no context".into());
        }
        let (mut vertices, mut batches) = (Vec::<[f32; 5]>::new(), Vec::new());
        for (index, texture) in textures.iter().enumerate() {
            let ([width, height], texels) =
                ([texture.width() as i32, texture.height() as i32], texture.bytes().as_ptr());
            call!(gl, glBindTexture(TEXTURE_2D => u32, index as u32 + 1 => u32));
            call!(gl, glTexImage2D(TEXTURE_2D => u32, 0 => i32, RGBA as i32 => i32, width => i32, height => i32, 0 => i32, RGBA => u32, UNSIGNED_BYTE => u32, texels.cast() => Pointer));
            for filter in TEXTURE_FILTERS {
                call!(gl, glTexParameteri(TEXTURE_2D => u32, filter => u32, NEAREST => i32));
            }
            let (first, own) =
                (vertices.len() as i32, triangles.iter().filter(|triangle| triangle.0 == index));
            vertices.extend(own.flat_map(|triangle| triangle.1).map(|(at, [u, v])| [at.x, at.y, at.z, u, v]));
            batches.push([first, vertices.len() as i32 - first]);
        }
        call!(gl, glBindBuffer(ARRAY_BUFFER => u32, 1 => u32));
        call!(gl, glBufferData(ARRAY_BUFFER => u32, size_of_val(&vertices[..]) => usize, vertices.as_ptr().cast() => Pointer, STATIC_DRAW => u32));
        call!(gl, glVertexPointer(3 => i32, FLOAT => u32, 20 => i32, 0 => usize));
        call!(gl, glTexCoordPointer(2 => i32, FLOAT => u32, 20 => i32, 12 => usize));
        for array in VERTEX_AND_UV_ARRAYS {
            call!(gl, glEnableClientState(array => u32));
        }
        for feature in [TEXTURE_2D, DEPTH_TEST, CULL_FACE] {
            call!(gl, glEnable(feature => u32));
        }
        call!(gl, glTexEnvi(TEXTURE_ENV => u32, TEXTURE_ENV_MODE => u32, REPLACE => i32));
        let top = NEAR / FOCAL;
        let right = top * f64::from(SIZE[0]) / f64::from(SIZE[1]);
        call!(gl, glMatrixMode(PROJECTION => u32));
        call!(gl, glFrustum(-right => f64, right => f64, -top => f64, top => f64, NEAR => f64, 16_384.0 => f64));
        call!(gl, glMatrixMode(MODELVIEW => u32));
        Ok(Self { gl, frame, batches })
    }

    /// `camera` leads from its own space to the world's.
    pub fn draw(&mut self, camera: &Mat4) {
        let (gl, view) = (self.gl, camera.inverse());
        let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| view.vector(axis));
        let columns = [(axes[0], 0.0), (axes[1], 0.0), (axes[2], 0.0), (view.origin, 1.0)];
        let matrix = columns.map(|(column, last)| [column.x, column.y, column.z, last]);
        call!(gl, glClear(COLOUR_AND_DEPTH => u32));
        call!(gl, glLoadMatrixf(matrix.as_ptr().cast() => Pointer));
        for (name, &[first, count]) in (1..).zip(&self.batches) {
            call!(gl, glBindTexture(TEXTURE_2D => u32, name => u32));
            call!(gl, glDrawArrays(TRIANGLES => u32, first => i32, count => i32));
        }
        call!(gl, glFinish());
    }

    /// Top row first.
    pub fn pixels(&self) -> Vec<[u8; 4]> {
        self.frame.chunks(SIZE[0] as usize).rev().flatten().map(Cell::get).collect()
    }
}
