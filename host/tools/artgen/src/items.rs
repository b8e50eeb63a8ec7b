//! What lies around to be picked up, and the things that teams fight over.

use glam::Affine3A;

use crate::Art;
use crate::hud::medal;
use crate::mesh::{Finish, Mesh};
use crate::picture::Colour;

const MIDDLE: [f32; 3] = [0.0; 3];

/// Under `models/powerups/`, with each one's icon, its letter there, and its colour.
const POWERUPS: &[(&str, &str, &str, u16)] = &[
    ("instant/quad", "quad", "Q", 0x4af),
    ("instant/enviro", "envirosuit", "S", 0xfb2),
    ("instant/haste", "haste", "H", 0xff4),
    ("instant/invis", "invis", "I", 0xcce),
    ("instant/regen", "regen", "R", 0xf44),
    ("instant/flight", "flight", "F", 0xd6f),
    ("holdable/teleporter", "teleporter", "T", 0x5fb),
    ("holdable/porter", "portal", "P", 0x5cf),
    ("holdable/invulnerability", "invulnerability", "V", 0xf9d),
    ("kamikazi", "kamikaze", "K", 0xf63),
    ("scout", "scout", "S", 0x5e5),
    ("guard", "guard", "G", 0x68f),
    ("doubler", "doubler", "D", 0xf55),
    ("ammo", "ammo_regen", "A", 0xfd4),
    ("orb/r_orb", "iconh_rorb", "O", 0xf43),
    ("orb/b_orb", "iconh_borb", "O", 0x47f),
];

impl Art {
    /// A model under `models/`, and a picture of it under `icons/`.
    pub fn item(&mut self, model: &str, icon: &str, mesh: &Mesh) {
        self.model(&format!("models/{model}"), mesh);
        self.icon(&format!("icons/{icon}"), &mesh.icon(20.0));
    }
}

pub fn add(art: &mut Art) {
    for (model, shell, icon, colour, size) in [
        ("health/small_cross", "health/small_sphere", "iconh_green", 0x4e5, 10.0),
        ("health/medium_cross", "health/medium_sphere", "iconh_yellow", 0xfe4, 14.0),
        ("health/large_cross", "health/large_sphere", "iconh_red", 0xf82, 16.0),
        ("health/mega_cross", "health/mega_sphere", "iconh_mega", 0x5af, 19.0),
        ("holdable/medkit", "holdable/medkit_sphere", "medkit", 0xf44, 14.0),
    ] {
        let mut cross = Mesh::default();
        let arm = size / 3.0;
        cross.glow(colour).block(MIDDLE, [arm, size, arm]).block(MIDDLE, [arm, arm, size]);
        art.item(&format!("powerups/{model}"), icon, cross.paint(0xfff).block(MIDDLE, [arm + 0.5; 3]));
        art.model(
            &format!("models/powerups/{shell}"),
            Mesh::default().finish(Finish::Aura, colour).upright().ball(MIDDLE, size * 0.7),
        );
    }
    art.item("powerups/armor/armor_yel", "iconr_yellow", &vest(0xfd3));
    art.item("powerups/armor/armor_red", "iconr_red", &vest(0xe33));
    art.item("powerups/armor/shard", "iconr_shard", gem(Mesh::default().paint(0x7ec), 7.0));
    art.model("models/powerups/armor/shard_sphere", Mesh::default().finish(Finish::Aura, 0x243).ball(MIDDLE, 8.0));
    for &(model, icon, letter, colour) in POWERUPS {
        art.model(
            &format!("models/powerups/{model}"),
            gem(Mesh::default().glow(colour), 13.0).paint(0xeee).ring(MIDDLE, 7.5, 2.0),
        );
        art.model(
            &format!("models/powerups/{model}_ring"),
            Mesh::default().glow(colour).upright().ring(MIDDLE, 16.0, 1.5),
        );
        art.icon(&format!("icons/{icon}"), &medal(letter, Colour(colour)));
    }
    for (names, colour) in
        [(["r", "red", "red"], 0xe33), (["b", "blu", "blue"], 0x36f), (["n", "neutral", "ntrl"], 0xeee)]
    {
        add_team(art, names, colour);
    }
    let mut obelisk = Mesh::default();
    obelisk.upright().paint(0x667).tube(MIDDLE, &[(0.0, 24.0), (8.0, 20.0), (12.0, 9.0), (30.0, 6.0)]);
    for name in ["overload_base", "harvester/harvester", "obelisk/obelisk"] {
        art.model(&format!("models/powerups/{name}"), &obelisk);
    }
    art.model("models/powerups/overload_target", gem(Mesh::default().glow(0xfd8), 22.0));
    art.model(
        "models/mapobjects/podium/podium4",
        Mesh::default().paint(0x889).block([0.0, 0.0, 18.0], [64.0, 168.0, 64.0]),
    );
}

fn gem(mesh: &mut Mesh, height: f32) -> &mut Mesh {
    mesh.upright().tube(MIDDLE, &[(-height, 0.1), (0.0, height * 0.55), (height, 0.1)])
}

fn vest(colour: u16) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.paint(colour)
        .block([0.0, 0.0, 14.0], [11.0, 18.0, 12.0])
        .paint(0x556)
        .block([0.0, 0.0, 5.0], [9.0, 14.0, 7.0]);
    for side in [-1.0, 1.0] {
        mesh.paint(colour).block([0.0, side * 10.0, 20.0], [12.0, 8.0, 4.5]);
    }
    mesh.glow(0xffd).block([0.0, 0.0, 14.0], [11.6, 4.0, 4.0]);
    mesh
}

/// A team is spelt one way for its flag, another for its icons and a third for its base.
fn add_team(art: &mut Art, [flag, icon, base]: [&str; 3], colour: u16) {
    let mut mesh = Mesh::default();
    mesh.upright().paint(0xbbc).tube(MIDDLE, &[(-16.0, 1.0), (56.0, 1.0)]).glow(colour).ball([57.0, 0.0, 0.0], 2.5);
    mesh.place(Affine3A::IDENTITY)
        .block([-17.0, 0.0, 42.0], [32.0, 0.8, 22.0])
        .glow(0xfff)
        .block([-17.0, 0.0, 42.0], [8.0, 1.0, 8.0]);
    art.model(&format!("models/flags/{flag}_flag"), &mesh);
    for (state, picture) in [(1, mesh.icon(80.0)), (2, medal("!", Colour(colour))), (3, medal("?", Colour(colour)))] {
        art.icon(&format!("icons/iconf_{icon}{state}"), &picture);
    }
    art.model(
        &format!("models/mapobjects/flagbase/{base}_base"),
        Mesh::default().upright().glow(colour).ring(MIDDLE, 24.0, 3.0),
    );
}
