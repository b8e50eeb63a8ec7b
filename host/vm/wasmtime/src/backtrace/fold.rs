//! Putting a Rust mod's own frames first, and each run of the SDK's on one line.

use fragbox_module::StackFrame;

/// Where the SDK's sources are, in a mod's `fragbox-sdk` or in a checkout.
const SDK_FOLDERS: [&str; 5] = ["baseq3-wasm/", "sdk/abi/src/", "sdk/events/src/", "sdk/guest/src/", "sdk/plugin/src/"];
/// A mod's dependencies have no line tables by default, so their functions are known by their paths.
const SDK_CRATES: [&str; 9] = [
    "baseq3",
    "baseq3_bots",
    "baseq3_cgame",
    "baseq3_rules",
    "baseq3_service",
    "fragbox_abi",
    "fragbox_events",
    "fragbox_guest",
    "fragbox_plugin",
];
const STANDARD_CRATES: [&str; 3] = ["alloc", "core", "std"];

fn is_in_sdk(frame: &StackFrame) -> bool {
    match &frame.place {
        Some((file, _)) => SDK_FOLDERS.iter().any(|folder| file.contains(folder)),
        None => crate_of(frame).is_some_and(|name| SDK_CRATES.contains(&name)),
    }
}

/// Of `<a::Type as b::Trait>::method`, it is `a`.
fn crate_of(frame: &StackFrame) -> Option<&str> {
    let (start, _) = frame.function.split_once("::")?;
    start.rsplit(['<', '&', ' ', '(', '[']).next()
}

/// Frames are innermost first. A stack with none of the SDK's, or with nothing else, stays whole.
pub(super) fn fold(frames: Vec<StackFrame>) -> Vec<StackFrame> {
    // `export!` writes `vmMain` and its helpers, so they have its line in the mod's own file.
    let entry = frames.last().filter(|frame| frame.function.starts_with("vmMain")).cloned();
    let is_entry = |frame: &StackFrame| {
        entry.as_ref().is_some_and(|entry| frame == entry || (frame.place.is_some() && frame.place == entry.place))
    };
    let is_standard = |frame: &StackFrame| crate_of(frame).is_some_and(|name| STANDARD_CRATES.contains(&name));
    let is_own = |frame: &StackFrame| !(is_in_sdk(frame) || is_entry(frame) || is_standard(frame));
    let Some(first_own) = frames.iter().position(is_own) else { return frames };
    if !frames.iter().any(is_in_sdk) {
        return frames;
    }

    let (callees, rest) = frames.split_at(first_own);
    let mut folded = Vec::new();
    for run in rest.chunk_by(|inner, outer| is_own(inner) == is_own(outer)) {
        if run.len() == 1 || is_own(&run[0]) {
            folded.extend_from_slice(run);
        } else {
            folded.push(StackFrame { function: format!("({} frames of the SDK)", run.len()), place: None });
        }
    }
    if let Some(StackFrame { function, place }) = callees.iter().find(|frame| is_in_sdk(frame)) {
        folded.truncate(super::MAX_FRAMES - 1);
        let function = format!("the first frame had called the SDK, which failed in {function}");
        folded.push(StackFrame { function, place: place.clone() });
    }
    folded
}
