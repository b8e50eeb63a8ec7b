//! The people in a match.

use fragbox_guest::{ClientNum, GameModule, Info, PlayerState, Topic, UserCmd, Vec3, text};
use serde::de::DeserializeOwned;

use crate::Match;

const UNITS_A_DEGREE: f32 = 65536.0 / 360.0;

/// What a test has a player do.
#[derive(Default)]
pub(crate) struct Seat {
    held: UserCmd,
    /// The test sends its inputs one by one.
    manual: bool,
    lag: i32,
}

impl<G: GameModule> Match<G> {
    /// Connects a player and brings it into the world. Panics if it is refused.
    #[track_caller]
    pub fn join(&mut self, name: &str) -> ClientNum {
        let userinfo = Info::from_iter([("name", name), ("model", "sarge"), ("handicap", "100")]);
        match self.try_join(&userinfo.to_string()) {
            Ok(client) => client,
            Err(reason) => panic!("{name} was refused: {reason}"),
        }
    }

    /// As [`Match::join`], with a whole userinfo such as `\name\Ann\ip\10.0.0.1`. The error is the reason for refusing.
    #[track_caller]
    pub fn try_join(&mut self, userinfo: &str) -> Result<ClientNum, String> {
        let joined = self.host.server.connect_local(&text::encode(userinfo));
        self.host.settle();
        let client = joined.map_err(|reason| text::decode(&reason))?;
        self.host.seats.insert(client, Seat::default());
        self.host.last_words.remove(&client);
        Ok(client)
    }

    /// Who is connected, bots included.
    pub fn clients(&self) -> Vec<ClientNum> {
        self.host.server.clients().collect()
    }

    /// A client's userinfo.
    pub fn userinfo(&self, client: ClientNum) -> Info {
        Info::parse(&text::decode(self.host.server.userinfo(client)))
    }

    /// A client's state, as it would be sent.
    pub fn player(&mut self, client: ClientNum) -> PlayerState {
        self.host.server.player_state(client)
    }

    /// Sends a client command, such as `say hello`, `userinfo "\name\Bob"` or `disconnect`.
    #[track_caller]
    pub fn command(&mut self, client: ClientNum, line: &str) {
        self.host.server.local_command(client, &text::encode(line));
        self.host.settle();
    }

    /// The server commands that a player has been sent since this was last asked, apart from configstrings.
    pub fn heard(&mut self, client: ClientNum) -> Vec<String> {
        let mut heard = self.host.last_words.remove(&client).unwrap_or_default();
        heard.extend(self.host.server.take_local_commands(client).iter().map(|command| text::decode(command)));
        heard
    }

    /// The messages of one topic among what the player has [heard](Match::heard), which this uses up.
    pub fn messages<T: DeserializeOwned>(&mut self, client: ClientNum, topic: &Topic<T>) -> Vec<T> {
        let words = |command: &String| command.split(' ').map(|word| word.trim_matches('"')).collect();
        self.heard(client).iter().filter_map(|command| topic.receive(&words(command))).collect()
    }

    /// The keys that a player holds down. They are sent before every tic, until they are changed.
    ///
    /// The time is filled in, and weapon 0 stands for the one in hand.
    #[track_caller]
    pub fn input(&mut self, client: ClientNum) -> &mut UserCmd {
        let seat = self.seat(client);
        seat.manual = false;
        &mut seat.held
    }

    /// Stamps a player's inputs `milliseconds` behind the level's time, as those of a client with that ping are.
    ///
    /// A player does not move until its stamps have caught up with the last one, so let as much time pass.
    #[track_caller]
    pub fn set_lag(&mut self, client: ClientNum, milliseconds: i32) {
        self.seat(client).lag = milliseconds;
    }

    /// Turns a player's [input](Match::input) to a pitch (positive is down) and a yaw, in degrees.
    #[track_caller]
    pub fn look(&mut self, client: ClientNum, pitch: f32, yaw: f32) {
        let wanted = [pitch, yaw, 0.0];
        let delta = self.player(client).delta_angles;
        let angle = |axis: usize| ((wanted[axis] * UNITS_A_DEGREE).round() as i32).wrapping_sub(delta[axis]) & 0xffff;
        self.input(client).angles = std::array::from_fn(angle);
    }

    /// As [`Match::look`], from the player's eye to a point.
    #[track_caller]
    pub fn look_at(&mut self, client: ClientNum, point: Vec3) {
        let player = self.player(client);
        let way = point - player.origin - Vec3::Z * player.view_height as f32;
        self.look(client, (-way.z).atan2(way.x.hypot(way.y)).to_degrees(), way.y.atan2(way.x).to_degrees());
    }

    /// Sends one input as it is, at once. Tics then send none for that player, until [`Match::input`] is used again.
    #[track_caller]
    pub fn think(&mut self, client: ClientNum, input: UserCmd) {
        self.seat(client).manual = true;
        self.host.server.local_usercmd(client, input);
        self.host.settle();
    }

    #[track_caller]
    fn seat(&mut self, client: ClientNum) -> &mut Seat {
        self.host.seats.get_mut(&client).expect("the client is a player that this test has brought in")
    }

    pub(crate) fn send_inputs(&mut self) {
        let server_time = self.time() + self.tic_length();
        // The server frees the slot of a player who has left once its commands have been taken.
        let leavers = self.host.seats.extract_if(.., |&client, _| !self.host.server.is_local(client));
        for (client, _) in leavers.collect::<Vec<_>>() {
            let heard = self.heard(client);
            self.host.last_words.insert(client, heard);
        }
        let server = &mut self.host.server;
        let seats = &self.host.seats;
        for (&client, seat) in seats.iter().filter(|(_, seat)| !seat.manual) {
            let weapon =
                if seat.held.weapon == 0 { server.player_state(client).weapon as u8 } else { seat.held.weapon };
            server.local_usercmd(client, UserCmd { server_time: server_time - seat.lag, weapon, ..seat.held });
        }
    }
}
