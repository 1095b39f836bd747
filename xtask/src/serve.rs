//! A file server for trying the site. It listens on loopback only.

use std::fs::File;
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};
use std::thread;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Request, Response, Server};

use crate::Result;

pub fn serve(site: &Path, port: u16) -> Result<()> {
    if !site.join("index.html").is_file() {
        return Err(format!("{} holds no site; run `cargo xtask web` first", site.display()).into());
    }
    let server =
        Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| format!("port {port}: {error}"))?;
    println!("http://{}/", server.server_addr());
    thread::scope(|scope| {
        for request in server.incoming_requests() {
            // A browser that hangs up is no failure.
            scope.spawn(move || drop(answer(request, site)));
        }
    });
    Ok(())
}

fn answer(request: Request, site: &Path) -> std::io::Result<()> {
    let Some(path) = file_at(site, request.url()) else { return request.respond(Response::empty(404)) };
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    let headers = [("Content-Type", kind.essence_str()), ("Cache-Control", "no-cache")];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    let response = Response::from_file(File::open(path)?).with_chunked_threshold(usize::MAX);
    request.respond(headers.fold(response, Response::with_header))
}

fn file_at(site: &Path, address: &str) -> Option<PathBuf> {
    let inside = percent_decode_str(address.split('?').next()?.strip_prefix('/')?).decode_utf8().ok()?;
    let path = site.join(&*inside);
    let path = if path.is_dir() { path.join("index.html") } else { path };
    let stays_inside = Path::new(&*inside).components().all(|part| matches!(part, Component::Normal(_)));
    (stays_inside && path.is_file()).then_some(path)
}
