//! Expected values come from the published description of RedJack's rooms and formats, or from other programs.

mod codecs;
mod fixture;
mod frozen;
mod globe;
mod language;
mod layouts;
mod real_files;
mod redjack_media;
mod redjack_rules;
mod rooms;
mod sprites;
mod stage;
mod talk;
mod tools;
mod v360;
