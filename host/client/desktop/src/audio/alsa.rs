//! Linux's sound card, through a library that is loaded only if it is there.
#![allow(unsafe_code, reason = "this is the boundary to ALSA")]

use std::error::Error;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::{ptr, thread};

use kira::backend::{Backend, Renderer};
use libloading::Library;

const RATE: u32 = 48_000;
const LATENCY_MICROSECONDS: c_uint = 40_000;
const FRAMES_A_WRITE: usize = 256;
const PLAYBACK: c_int = 0;
const FLOAT_LE: c_int = 14;
const INTERLEAVED: c_int = 3;

type Handle = *mut c_void;

/// The default device, open for playing.
struct Device {
    handle: Handle,
    write: unsafe extern "C" fn(Handle, *const f32, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    _library: Library,
}

// SAFETY: ALSA lets any thread use a handle, and only one has it at a time.
unsafe impl Send for Device {}

/// Keeps ALSA from explaining at length that there is no card.
extern "C" fn ignore() {}

impl Device {
    fn open() -> Result<Self, Box<dyn Error>> {
        type Open = unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int;
        type Configure = unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        // SAFETY: the types are those of `alsa/pcm.h` and `alsa/error.h`, the error handler reads no argument, and the
        // library outlives the functions that are taken from it.
        unsafe {
            let library = Library::new("libasound.so.2")?;
            library.get::<unsafe extern "C" fn(extern "C" fn()) -> c_int>(b"snd_lib_error_set_handler")?(ignore);
            let open = *library.get::<Open>(b"snd_pcm_open")?;
            let configure = *library.get::<Configure>(b"snd_pcm_set_params")?;
            let write = *library.get(b"snd_pcm_writei")?;
            let recover = *library.get(b"snd_pcm_recover")?;
            let close = *library.get(b"snd_pcm_close")?;
            let mut handle = ptr::null_mut();
            if open(&mut handle, c"default".as_ptr(), PLAYBACK, 0) < 0 {
                return Err("there is no sound card".into());
            }
            let device = Self { handle, write, recover, close, _library: library };
            match configure(handle, FLOAT_LE, INTERLEAVED, 2, RATE, 1, LATENCY_MICROSECONDS) {
                0.. => Ok(device),
                _ => Err("the sound card does not take stereo".into()),
            }
        }
    }

    /// Waits for room. False if the card has gone.
    fn play(&mut self, samples: &[f32]) -> bool {
        // SAFETY: the handle is open, and the slice holds that many frames of two samples.
        unsafe {
            let written = (self.write)(self.handle, samples.as_ptr(), samples.len() as c_ulong / 2);
            written >= 0 || (self.recover)(self.handle, written as c_int, 1) == 0
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}

pub struct Alsa {
    device: Option<Device>,
    is_ending: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Backend for Alsa {
    type Settings = ();
    type Error = Box<dyn Error>;

    fn setup((): (), _buffer_size: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self { device: Some(Device::open()?), is_ending: Arc::default(), thread: None }, RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), Self::Error> {
        let mut device = self.device.take().ok_or("it has been started already")?;
        let is_ending = self.is_ending.clone();
        self.thread = Some(thread::spawn(move || {
            let mut samples = [0.0; 2 * FRAMES_A_WRITE];
            while !is_ending.load(Ordering::Relaxed) && device.play(&samples) {
                renderer.on_start_processing();
                renderer.process(&mut samples, 2);
            }
        }));
        Ok(())
    }
}

impl Drop for Alsa {
    fn drop(&mut self) {
        self.is_ending.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
