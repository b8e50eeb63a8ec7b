//! `testmodel` and `testgun`, with which an artist looks at a model in the game.

use crate::prelude::*;

/// How far in front of the camera a model is put.
const DISTANCE: f32 = 100.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct TestModel {
    entity: RefEntity,
    /// It takes the weapon's place, and moves with the view.
    is_gun: bool,
}

impl Cgame {
    /// With no path it only takes the last one away.
    pub(crate) fn start_test_model(&mut self, words: &Words, is_gun: bool) {
        let Camera { origin, angles, .. } = self.camera;
        let place = place::at(origin + math::forward(angles) * DISTANCE, Vec3::Y * (angles.y + 180.0));
        let model = words.get(1).and_then(|path| Model::load(path).found());
        self.test_model = model.map(|model| TestModel { entity: place::model(model, place), is_gun });
    }

    pub(crate) fn step_test_model(&mut self, frames: i32, skins: i32) {
        if let Some(TestModel { entity, .. }) = &mut self.test_model {
            entity.frame = (entity.frame + frames).max(0);
            entity.skin_number = (entity.skin_number + skins).max(0);
            entity.old_frame = entity.frame;
            log!("frame {}, skin {}", entity.frame, entity.skin_number);
        }
    }

    pub(crate) fn is_testing_gun(&self) -> bool {
        self.test_model.as_ref().is_some_and(|test| test.is_gun)
    }

    pub(crate) fn add_test_model(&self) {
        let Some(TestModel { mut entity, is_gun }) = self.test_model else { return };
        if is_gun {
            let eye = place::at(self.camera.origin, self.camera.angles);
            let settings = &self.settings;
            entity.origin =
                eye.transform_point3(Vec3::new(settings.gun_x.get(), settings.gun_y.get(), settings.gun_z.get()));
            entity.axis = place::axis(eye);
            entity.flags = RenderFlags::DEPTH_HACK | RenderFlags::FIRST_PERSON | RenderFlags::MIN_LIGHT;
        }
        place::show(&entity);
    }
}
