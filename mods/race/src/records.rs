//! The best times on a course, in a text file: the line `race-times 1`, then milliseconds and a name on each line.

use std::fmt::Write;

use baseq3::guest::text;
use baseq3::prelude::*;

const HEADING: &str = "race-times 1";
const MOST_KEPT: usize = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct Records {
    /// `None` if the file is not to be written over.
    path: Option<String>,
    /// The fastest first, and one for each name.
    pub times: Vec<(i32, String)>,
}

fn parse(text: &str) -> Result<Vec<(i32, String)>, String> {
    let mut lines = text.lines();
    if lines.next().is_some_and(|first| first != HEADING) {
        return Err(format!("it does not begin with `{HEADING}`"));
    }
    let record = |line: &str| line.split_once(' ').and_then(|(time, name)| Some((time.parse().ok()?, name.to_owned())));
    lines.zip(2..).map(|(line, number)| record(line).ok_or(format!("line {number} is not a time and a name"))).collect()
}

impl Records {
    pub fn load(path: String) -> Self {
        let times = match files::read_text(&path) {
            Some(text) => parse(&text),
            None if files::exists(&path) => Err("it cannot be read".to_owned()),
            None => Ok(Vec::new()),
        };
        match times {
            Ok(mut times) => {
                times.sort_by_key(|&(time, _)| time);
                Self { path: Some(path), times }
            }
            Err(reason) => {
                log!("WARNING: {path} is left as it is, and no times are saved: {reason}");
                Self::default()
            }
        }
    }

    pub fn best(&self) -> Option<i32> {
        self.times.first().map(|&(time, _)| time)
    }

    pub fn of(&self, name: &str) -> Option<i32> {
        self.times.iter().find(|(_, holder)| holder == name).map(|&(time, _)| time)
    }

    /// Keeps a time, if it is the best under its name.
    pub fn enter(&mut self, time: i32, name: &str) {
        if self.of(name).is_some_and(|best| best <= time) {
            return;
        }
        self.times.retain(|(_, holder)| holder != name);
        self.times.insert(self.times.partition_point(|&(other, _)| other <= time), (time, name.to_owned()));
        self.times.truncate(MOST_KEPT);

        let mut contents = format!("{HEADING}\n");
        self.times.iter().for_each(|(time, name)| _ = writeln!(contents, "{time} {name}"));
        if let Some(path) = self.path.as_ref().filter(|path| !files::write(path, &text::encode(&contents))) {
            log!("WARNING: {path} could not be written");
        }
    }
}
