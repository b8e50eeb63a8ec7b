//! The two things that Linux can do with UDP and the socket libraries do not offer.
#![allow(unsafe_code)]

use std::mem::zeroed;
use std::net::SocketAddr;
use std::os::fd::AsRawFd;
use std::time::{Duration, SystemTime};
use std::{io, ptr};

use socket2::{SockAddr, SockAddrStorage, Socket};

/// The most datagrams that one system call reads.
const BATCH: usize = 32;

fn set_option<T>(socket: &Socket, name: libc::c_int, value: &T) -> io::Result<()> {
    let length = size_of::<T>() as libc::socklen_t;
    // SAFETY: the pointer and the length are those of `value`.
    match unsafe { libc::setsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, name, ptr::from_ref(value).cast(), length) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Of two sockets that share a port, gives the first each datagram that starts with four bytes of 255, and the second
/// the rest.
pub fn steer(either: &Socket) -> io::Result<()> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
    let instruction = |code: u32, k, jf| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut program = [
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        instruction(BPF_JMP | BPF_JEQ | BPF_K, u32::MAX, 1),
        instruction(BPF_RET | BPF_K, 0, 0),
        instruction(BPF_RET | BPF_K, 1, 0),
    ];
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    set_option(either, libc::SO_ATTACH_REUSEPORT_CBPF, &program)
}

/// Has the kernel note when each datagram arrives.
pub fn stamp_arrivals(socket: &Socket) -> io::Result<()> {
    set_option(socket, libc::SO_TIMESTAMP, &1_i32)
}

pub struct Datagram<'a> {
    pub from: SocketAddr,
    pub bytes: &'a [u8],
    /// If the socket [stamps arrivals](stamp_arrivals).
    pub arrived: Option<SystemTime>,
}

#[repr(C)]
struct Stamp {
    header: libc::cmsghdr,
    time: libc::timeval,
}

impl Stamp {
    fn time(&self) -> Option<SystemTime> {
        let since_1970 = Duration::from_secs(self.time.tv_sec.try_into().ok()?)
            + Duration::from_micros(self.time.tv_usec.try_into().ok()?);
        (self.header.cmsg_type == libc::SCM_TIMESTAMP).then(|| SystemTime::UNIX_EPOCH + since_1970)
    }
}

/// Reads as many waiting datagrams as `room` has places of `longest` bytes for; a longer one is cut short. True if it
/// filled them all, so that more may be waiting.
pub fn read_batch(socket: &Socket, room: &mut [u8], longest: usize, mut each: impl FnMut(Datagram)) -> bool {
    // SAFETY: these are C structures, for which all zeros is a value.
    let (mut headers, mut places, mut stamps): ([libc::mmsghdr; BATCH], [libc::iovec; BATCH], [Stamp; BATCH]) =
        unsafe { zeroed() };
    let mut senders: [_; BATCH] = std::array::from_fn(|_| SockAddrStorage::zeroed());
    let count = BATCH.min(room.len() / longest);
    let parts = room.chunks_exact_mut(longest).zip(&mut places).zip(&mut senders).zip(&mut stamps);
    for (libc::mmsghdr { msg_hdr: header, .. }, (((bytes, place), sender), stamp)) in headers.iter_mut().zip(parts) {
        *place = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
        header.msg_iov = place;
        header.msg_iovlen = 1;
        header.msg_namelen = sender.size_of();
        header.msg_name = ptr::from_mut(sender).cast();
        header.msg_controllen = size_of::<Stamp>() as _;
        header.msg_control = ptr::from_mut(stamp).cast();
    }
    // SAFETY: each of the first `count` headers points at buffers of the lengths that it states, which outlive the call.
    let read = unsafe {
        libc::recvmmsg(socket.as_raw_fd(), headers.as_mut_ptr(), count as _, libc::MSG_DONTWAIT as _, ptr::null_mut())
    };
    let read = usize::try_from(read).unwrap_or(0);
    let parts = room.chunks_exact(longest).zip(senders).zip(&stamps);
    for (header, ((bytes, sender), stamp)) in headers[..read].iter().zip(parts) {
        // SAFETY: the kernel has written an address of this length.
        if let Some(from) = unsafe { SockAddr::new(sender, header.msg_hdr.msg_namelen) }.as_socket() {
            each(Datagram { from, bytes: &bytes[..header.msg_len as usize], arrived: stamp.time() });
        }
    }
    read == count
}
