//! Settings of the whole process that suit many matches.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub fn prepare() {
    // A match holds about eight descriptors, and the usual limit is 1,024.
    let most = getrlimit(Resource::Nofile).maximum;
    _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
    map_large_blocks();
}

/// Left alone, glibc soon serves large blocks from its heaps. There a checkpoint's empty pages take memory, and so does
/// what each match read while it loaded.
#[allow(unsafe_code)]
fn map_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for setting in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
        // SAFETY: it takes no pointers, and no other thread is running yet.
        unsafe { libc::mallopt(setting, 512 << 10) };
    }
}
