mod compiler;
mod tools;
mod writer;
