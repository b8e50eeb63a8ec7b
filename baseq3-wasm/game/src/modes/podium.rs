//! The three best of a single-player match, on show during the intermission.

use baseq3_rules::Animation;
use fragbox_guest::EntityState;

use crate::prelude::*;

const MODEL: &str = "models/mapobjects/podium/podium4.md3";
/// Where the first, second and third stand: forward, right and up from the podium's origin.
const PADS: [Vec3; 3] = [Vec3::new(0.0, 0.0, 74.0), Vec3::new(-10.0, 60.0, 54.0), Vec3::new(-19.0, -60.0, 45.0)];
const CELEBRATES_AFTER: i32 = 2000;
pub(super) const GESTURE_TIME: i32 = 2294;

/// The likeness of a player on the podium.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Figure {
    has_celebrated: bool,
}

fn standing_with(weapon: Weapon) -> Animation {
    if weapon == Weapon::Gauntlet { Animation::TorsoStandGauntlet } else { Animation::TorsoStand }
}

impl Game {
    pub(super) fn raise_podium(&mut self) {
        let view = self.viewpoint();
        let ahead = math::forward(view.angles) * self.settings.podium_distance.get() as f32;
        let origin = view.origin + ahead - Vec3::Z * self.settings.podium_drop.get() as f32;
        let facing = Vec3::Y * math::angles_of(view.origin - origin).y;
        let Some(podium) = self.spawn_entity(Kind::Marker, origin) else { return };
        self.tables[podium].state.model_index = self.model_index(MODEL);
        self.tables[podium].state.apos.base = facing;
        self.tables.link(podium);

        let axes = math::Axes::from_angles(facing);
        let winners: Vec<ClientNum> = self.ranking().collect();
        for (place, (winner, pad)) in winners.into_iter().zip(PADS).enumerate() {
            let figure = self.place_figure(winner, origin + axes.rotate(pad.with_y(-pad.y)), facing);
            if let Some(figure) = figure
                && place == 0
            {
                self.entities[figure].think_at = Some(self.time + CELEBRATES_AFTER);
            }
        }
    }

    fn place_figure(&mut self, client: ClientNum, origin: Vec3, facing: Vec3) -> Option<EntityNum> {
        let number = self.spawn_entity(Kind::Figure(Figure::default()), origin)?;
        let weapon =
            Some(self.tables[client].weapon()).filter(|&held| held != Weapon::None).unwrap_or(Weapon::Machinegun);
        let state = &mut self.tables[number].state;
        *state = EntityState {
            kind: EntityKind::Player.raw(),
            client_num: client.raw(),
            weapon: weapon.raw(),
            legs_anim: Animation::LegsIdle.raw(),
            torso_anim: standing_with(weapon).raw(),
            ground_entity: EntityNum::WORLD.raw(),
            ..*state
        };
        state.apos.base = facing;
        self.tables.link(number);
        Some(number)
    }

    pub(crate) fn animate_figure(&mut self, number: EntityNum, figure: Figure) {
        let state = &mut self.tables[number].state;
        if figure.has_celebrated {
            state.torso_anim = standing_with(state.weapon()).after(state.torso_anim);
            return;
        }
        state.torso_anim = Animation::TorsoGesture.after(state.torso_anim);
        self.add_event(number, Event::Taunt, 0);
        self.entities[number].kind = Kind::Figure(Figure { has_celebrated: true });
        self.entities[number].think_at = Some(self.time + GESTURE_TIME);
    }

    /// Cuts the winner's celebration short.
    pub(crate) fn abort_podium(&mut self) {
        for number in
            self.entities.matching(|entity| matches!(entity.kind, Kind::Figure(_)) && entity.think_at.is_some())
        {
            self.entities[number].kind = Kind::Figure(Figure { has_celebrated: true });
            self.entities[number].think_at = Some(self.time);
        }
    }
}
