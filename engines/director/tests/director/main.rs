mod art;
mod compiler;
mod inks;
mod playing;
mod screen;
mod tools;
mod writer;
