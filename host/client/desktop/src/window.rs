//! Playing in a window.

use std::sync::Arc;

use anyhow::{Context, Error, Result, bail};
use fragbox_client::{Devices, Key, Setup, Show};
use fragbox_native::log::{self, Level, Source};
use fragbox_render::Renderer;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Fullscreen, Window, WindowId};

use crate::app::{App, Machine, News};
use crate::screen::{self, Display};
use crate::{audio, keymap};

/// How far a touchpad scrolls for one click of a wheel.
const PIXELS_A_CLICK: f32 = 40.0;

pub fn run(setup: Setup, machine: Machine) -> Result<()> {
    let events = EventLoop::new().context("can't open a window; --screenshot needs none")?;
    let mut handler = Handler { waiting: Some((setup, machine)), game: None, outcome: Ok(()) };
    events.run_app(&mut handler)?;
    handler.outcome
}

struct Handler {
    /// Until the system allows a window.
    waiting: Option<(Setup, Machine)>,
    game: Option<Game>,
    outcome: Result<()>,
}

struct Game {
    app: App,
    window: Arc<Window>,
    /// Whether the command line has asked for a game that has yet to begin. Failing that ends the program.
    is_joining: bool,
    has_focus: bool,
    holds_mouse: bool,
    is_fullscreen: bool,
    /// The part of a click that the wheel has turned.
    wheel: f32,
    /// The last motion of the mouse, until it has come a second time.
    echo: Option<(f64, f64)>,
}

impl Game {
    fn open(events: &ActiveEventLoop, setup: Setup, machine: Machine) -> Result<Self> {
        let [width, height] = screen::size(&setup);
        let attributes =
            Window::default_attributes().with_title("fragbox").with_inner_size(PhysicalSize::new(width, height));
        let window = Arc::new(events.create_window(attributes).context("can't open a window")?);
        let renderer = Renderer::for_window(window.clone(), window.inner_size().into(), screen::settings(&setup))?;
        log::line(Level::Info, Source::Host, format_args!("Drawing with {}", renderer.name()));
        let speakers = if setup.number("s_initsound") != 0.0 { audio::open() } else { None };
        let is_joining = setup.has_destination();
        let app = App::new(setup, Devices { screen: Box::new(Display(renderer)), speakers }, machine)?;
        Ok(Self {
            app,
            window,
            is_joining,
            has_focus: false,
            holds_mouse: false,
            is_fullscreen: false,
            wheel: 0.0,
            echo: None,
        })
    }

    /// Gives whether to go on.
    fn turn(&mut self) -> Result<bool> {
        let mut news = Vec::new();
        if self.app.step(&mut news) {
            self.app.client.draw(Show::Present).map_err(Error::from_boxed)?;
        }
        for item in news {
            match item {
                News::Entered => self.is_joining = false,
                News::Failed(reason) if self.is_joining => bail!(reason),
                News::Failed(_) => {}
                News::Quit => return Ok(false),
            }
        }
        self.follow_client();
        Ok(true)
    }

    fn follow_client(&mut self) {
        let wants_fullscreen = self.app.client.number("r_fullscreen") != 0.0;
        if wants_fullscreen != self.is_fullscreen {
            self.is_fullscreen = wants_fullscreen;
            self.window.set_fullscreen(wants_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        let wants_mouse = self.has_focus && self.app.client.wants_mouse();
        if wants_mouse != self.holds_mouse {
            // No system has both ways of holding it. It can also be busy, so a failure is tried again.
            let modes: &[_] =
                if wants_mouse { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
            self.holds_mouse = modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok()) && wants_mouse;
            self.window.set_cursor_visible(!self.holds_mouse);
        }
    }

    fn press(&mut self, key: Option<Key>, state: ElementState, text: &str) {
        match (state, key) {
            (ElementState::Pressed, _) => self.app.client.handle_key_down(key, text),
            (ElementState::Released, Some(key)) => self.app.client.handle_key_up(key),
            (ElementState::Released, None) => {}
        }
    }

    /// X11 reports each motion twice while winit confines the pointer: to the grab, and to the root window.
    fn move_mouse(&mut self, (dx, dy): (f64, f64)) {
        let is_echo = self.echo.take() == Some((dx, dy)) && cfg!(target_os = "linux");
        if self.holds_mouse && !is_echo {
            self.echo = Some((dx, dy));
            self.app.client.handle_mouse(dx as f32, dy as f32);
        }
    }

    fn scroll(&mut self, delta: MouseScrollDelta) {
        self.wheel += match delta {
            MouseScrollDelta::LineDelta(_, clicks) => clicks,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_A_CLICK,
        };
        let key = Key::named(if self.wheel > 0.0 { "MWHEELUP" } else { "MWHEELDOWN" });
        for _ in 0..self.wheel.abs() as u8 {
            self.press(key, ElementState::Pressed, "");
            self.press(key, ElementState::Released, "");
        }
        self.wheel = self.wheel.fract();
    }

    fn handle(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.app.client.quit(),
            WindowEvent::Resized(size) => self.app.client.resize(size.into()),
            WindowEvent::Focused(has_focus) => {
                self.has_focus = has_focus;
                self.app.client.release_keys();
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let key = if let PhysicalKey::Code(code) = event.physical_key { keymap::key(code) } else { None };
                self.press(key, event.state, event.text.as_deref().unwrap_or(""));
            }
            WindowEvent::MouseInput { state, button, .. } => self.press(keymap::button(button), state, ""),
            WindowEvent::MouseWheel { delta, .. } => self.scroll(delta),
            _ => {}
        }
    }
}

impl Handler {
    fn end(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if let Some(mut game) = self.game.take() {
            game.app.quit();
        }
        self.outcome = outcome;
        events.exit();
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.waiting.take().map(|(setup, machine)| Game::open(events, setup, machine)) {
            Some(Ok(game)) => self.game = Some(game),
            Some(Err(error)) => self.end(events, Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(game) = &mut self.game {
            game.handle(event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(game), DeviceEvent::MouseMotion { delta }) = (&mut self.game, event) {
            game.move_mouse(delta);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(game) = &mut self.game else { return };
        match game.turn() {
            Ok(true) => events.set_control_flow(ControlFlow::wait_duration(game.app.until_next_tic())),
            outcome => self.end(events, outcome.map(drop)),
        }
    }
}
