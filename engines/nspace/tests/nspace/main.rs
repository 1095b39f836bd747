mod discs;
mod layouts;
mod media;
mod moving;
mod things;
mod yard;
