//! `--screenshot`: playing with no window, until one picture has been saved.

use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result, bail, ensure};
use fragbox_client::{Devices, Setup, Show};
use fragbox_render::Renderer;

use crate::app::{App, Machine, News};
use crate::screen::{self, Display};

/// The cgame must run meanwhile, or the picture would lack all that builds up, but it need not run often.
const FRAME: Duration = Duration::from_millis(24);

pub fn run(setup: Setup, machine: Machine, file: &Path, after: Duration) -> Result<()> {
    ensure!(setup.has_destination(), "--screenshot needs +connect ADDRESS, +demo NAME or +map NAME");
    let renderer = Renderer::offscreen(screen::size(&setup), screen::settings(&setup))?;
    let mut app = App::new(setup, Devices { screen: Box::new(Display(renderer)), speakers: None }, machine)?;
    let outcome = play(&mut app, file, after);
    app.quit();
    outcome
}

fn play(app: &mut App, file: &Path, after: Duration) -> Result<()> {
    let mut news = Vec::new();
    let mut entered = None;
    let mut drawn = Duration::ZERO;
    loop {
        // A demo waits for nobody, so its time can be exact however fast or slow the machine is.
        if entered.is_some() && app.client.is_playing_demo() && app.client.number("timedemo") == 0.0 {
            app.tick_ahead(&mut news);
        } else {
            std::thread::sleep(app.until_next_tic());
            app.step(&mut news);
        }
        let now = app.client.last_tic();
        for item in news.drain(..) {
            match item {
                News::Entered => entered = entered.or(Some(now)),
                News::Failed(reason) => bail!(reason),
                News::Quit => bail!("the client quit before the picture was due"),
            }
        }
        let Some(entered) = entered else { continue };
        ensure!(app.client.is_in_game() || app.client.is_loading(), "the game ended before the picture was due");
        if app.client.is_in_game() && (now >= drawn + FRAME || now >= entered + after) {
            drawn = now;
            app.client.draw(Show::Discard).map_err(Error::from_boxed)?;
            // The first frame is what loads the players.
            if now >= entered + after && app.client.is_in_game() {
                return app.client.draw(Show::Save(file)).map_err(Error::from_boxed);
            }
        }
    }
}
