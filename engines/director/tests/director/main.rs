mod art;
mod compiler;
mod inks;
mod screen;
mod tools;
mod writer;
