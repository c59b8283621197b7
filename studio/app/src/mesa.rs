/// Outside a desktop session, Mesa's device chooser looks for Wayland and prints an error that means nothing.
///
/// Call it first in `main`.
#[allow(unsafe_code)]
pub(crate) fn quieten() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has been started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
