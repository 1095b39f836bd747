//! A small file server for trying the site. It listens on loopback only.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Component, Path, PathBuf};
use std::thread;

use crate::Result;

const MOST_REQUEST_BYTES: u64 = 64 << 10;

pub fn serve(site: &Path, port: u16) -> Result<()> {
    if !site.join("index.html").is_file() {
        return Err(format!("{} holds no site; run `cargo xtask web` first", site.display()).into());
    }
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| format!("port {port}: {error}"))?;
    println!("http://{}/", listener.local_addr()?);
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            // A browser that hangs up is no failure.
            scope.spawn(move || drop(answer(&stream, site)));
        }
    });
    Ok(())
}

fn answer(mut stream: &TcpStream, site: &Path) -> io::Result<()> {
    let lines = BufReader::new(stream.take(MOST_REQUEST_BYTES)).lines().map_while(io::Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let address = request.first().and_then(|line| line.strip_prefix("GET ")?.split([' ', '?']).next());
    let Some(path) = address.and_then(|address| file_at(site, address)) else {
        return stream.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    };
    let mut file = File::open(&path)?;
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: {}\r\nContent-Length: {}\r\nCache-Control: no-cache\r\n\
         Connection: close\r\n\r\n",
        media_type(&path),
        file.metadata()?.len()
    );
    stream.write_all(head.as_bytes())?;
    io::copy(&mut file, &mut stream).map(drop)
}

fn file_at(site: &Path, address: &str) -> Option<PathBuf> {
    let inside = PathBuf::from(unescape(address.strip_prefix('/')?)?);
    let path = site.join(&inside);
    let path = if path.is_dir() { path.join("index.html") } else { path };
    (inside.components().all(|part| matches!(part, Component::Normal(_))) && path.is_file()).then_some(path)
}

fn unescape(address: &str) -> Option<String> {
    let mut parts = address.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    String::from_utf8(bytes).ok()
}

fn media_type(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("json") => "application/json",
        Some("wasm") => "application/wasm",
        Some("png") => "image/png",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
