mod corpus;
mod formats;
mod hold;
mod manager;
mod play;
mod reference;
mod support;
mod tools;
