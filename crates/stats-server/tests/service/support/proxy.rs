//! Ways to a server that lose replies, or are slow.

use super::Valkey;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Gives the URL of a [`relay`].
pub fn proxy(valkey: &Valkey, loses_reply: impl FnMut(&str) -> bool + Send + 'static) -> String {
    format!("redis://127.0.0.1:{}", relay(valkey.port, loses_reply))
}

/// Gives its port. Each request is passed on, and if `loses_reply` says so, the client is hung up on in place of the
/// reply. While that takes its time, all requests wait.
pub fn relay(port: u16, loses_reply: impl FnMut(&str) -> bool + Send + 'static) -> u16 {
    let (listener, loses_reply) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(loses_reply)));
    let own_port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Ok(mut server) = TcpStream::connect(("127.0.0.1", port)) else { return };
            [&client, &server].iter().for_each(|socket| socket.set_nodelay(true).unwrap());
            let (mut replies, mut back) =
                (server.try_clone().unwrap(), client.try_clone().unwrap());
            // The server must not notice that the client has gone.
            std::thread::spawn(move || {
                let _ = std::io::copy(&mut replies, &mut back);
                std::io::copy(&mut replies, &mut std::io::sink())
            });
            let (loses_reply, mut buffer) = (loses_reply.clone(), vec![0; 1 << 16]);
            std::thread::spawn(move || {
                while let Ok(length @ 1..) = client.read(&mut buffer) {
                    if loses_reply.lock().unwrap()(&String::from_utf8_lossy(&buffer[..length])) {
                        let _ = client.shutdown(Shutdown::Both);
                    }
                    let _ = server.write_all(&buffer[..length]);
                }
                server.shutdown(Shutdown::Write)
            });
        }
    });
    own_port
}

/// Gives its port, and a switch that slows what Valkey sends to about 200 KB a second.
pub fn slow_link(valkey: &Valkey) -> (u16, Arc<AtomicBool>) {
    let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), valkey.port);
    let (own_port, is_slow) =
        (listener.local_addr().unwrap().port(), Arc::new(AtomicBool::new(false)));
    let switch = is_slow.clone();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Ok(mut server) = TcpStream::connect(("127.0.0.1", port)) else { return };
            [&client, &server].iter().for_each(|socket| socket.set_nodelay(true).unwrap());
            let (mut requests, mut on) = (client.try_clone().unwrap(), server.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut requests, &mut on));
            let mut buffer = [0; 2_000];
            while let Ok(length @ 1..) = server.read(&mut buffer)
                && client.write_all(&buffer[..length]).is_ok()
            {
                if is_slow.load(Ordering::SeqCst) {
                    std::thread::sleep(Duration::from_micros(5 * length as u64));
                }
            }
        }
    });
    (own_port, switch)
}
