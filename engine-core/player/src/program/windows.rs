//! The two calls to Windows that a program with no console needs.
#![allow(unsafe_code)]

use std::ffi::c_void;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn AttachConsole(process: u32) -> i32;
}

#[link(name = "user32")]
unsafe extern "system" {
    fn MessageBoxW(owner: *mut c_void, text: *const u16, caption: *const u16, kind: u32) -> i32;
}

/// Started from a terminal, the game prints to it. Otherwise this fails, and no console appears.
pub(super) fn use_parent_console() {
    const ATTACH_PARENT_PROCESS: u32 = u32::MAX;
    AttachConsole(ATTACH_PARENT_PROCESS);
}

pub(super) fn message_box(title: &str, message: &str) {
    const MB_ICONERROR: u32 = 0x10;
    const MB_SETFOREGROUND: u32 = 0x1_0000;
    let [title, message] = [title, message].map(|text| Vec::from_iter(text.encode_utf16().chain([0])));
    // SAFETY: both texts end in zero and outlive the call, and the box needs no owner.
    unsafe { MessageBoxW(std::ptr::null_mut(), message.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND) };
}
