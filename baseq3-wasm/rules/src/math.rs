//! Angles and vectors. Angles are a `Vec3` of pitch (positive looks down), yaw and roll, in degrees.

use std::f64::consts::PI;

use glam::Vec3;

/// The directions of a view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Axes {
    /// Where it looks.
    pub forward: Vec3,
    /// To its right.
    pub right: Vec3,
    /// Over its head.
    pub up: Vec3,
}

impl Axes {
    /// The directions of a view with these angles.
    #[doc(alias = "AngleVectors")]
    pub fn from_angles(angles: Vec3) -> Self {
        let (sin_pitch, cos_pitch) = sin_cos(angles.x);
        let (sin_yaw, cos_yaw) = sin_cos(angles.y);
        let (sin_roll, cos_roll) = sin_cos(angles.z);
        let (lean, rise) = (sin_roll * sin_pitch, cos_roll * sin_pitch);
        Self {
            forward: Vec3::new(cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch),
            right: Vec3::new(
                -lean * cos_yaw + cos_roll * sin_yaw,
                -lean * sin_yaw - cos_roll * cos_yaw,
                -sin_roll * cos_pitch,
            ),
            up: Vec3::new(
                rise * cos_yaw + sin_roll * sin_yaw,
                rise * sin_yaw - sin_roll * cos_yaw,
                cos_roll * cos_pitch,
            ),
        }
    }

    /// Turns a vector by the angles that gave these axes.
    pub fn rotate(&self, vector: Vec3) -> Vec3 {
        self.forward * vector.x - self.right * vector.y + self.up * vector.z
    }
}

fn sin_cos(degrees: f32) -> (f32, f32) {
    let radians = (f64::from(degrees) * (PI * 2.0 / 360.0)) as f32;
    let (sin, cos) = libm::sincos(radians.into());
    (sin as f32, cos as f32)
}

/// Where a view with these angles looks.
pub fn forward(angles: Vec3) -> Vec3 {
    Axes::from_angles(angles).forward
}

/// The angles that look along a vector: yaw from 0 to 360, and pitch from -360 to 0.
#[doc(alias = "vectoangles")]
pub fn angles_of(direction: Vec3) -> Vec3 {
    let bearing = |y: f32, x: f32| {
        let degrees = (libm::atan2(y.into(), x.into()) * 180.0 / PI) as f32;
        if degrees < 0.0 { degrees + 360.0 } else { degrees }
    };
    if direction.x == 0.0 && direction.y == 0.0 {
        return Vec3::new(if direction.z > 0.0 { -90.0 } else { -270.0 }, 0.0, 0.0);
    }
    Vec3::new(-bearing(direction.z, direction.truncate().length()), bearing(direction.y, direction.x), 0.0)
}

/// An angle in 65536ths of a turn.
#[doc(alias = "ANGLE2SHORT")]
pub fn angle_to_short(degrees: f32) -> i32 {
    (degrees * 65536.0 / 360.0) as i32 & 0xffff
}

/// An angle in degrees, from -180 up to 180.
#[doc(alias = "SHORT2ANGLE")]
pub fn short_to_angle(short: i16) -> f32 {
    f32::from(short) * (360.0 / 65536.0)
}

/// The same angle, from -180 up to 180, in steps of a 65536th of a turn.
pub fn wrap_angle(degrees: f32) -> f32 {
    short_to_angle(angle_to_short(degrees) as i16)
}

/// Milliseconds as seconds.
pub fn seconds(millis: i32) -> f32 {
    (f64::from(millis) * 0.001) as f32
}

/// The unit vector and the length; both zero for the zero vector.
#[doc(alias = "VectorNormalize")]
pub fn normalize_and_length(vector: Vec3) -> (Vec3, f32) {
    let squared = vector.length_squared();
    if squared == 0.0 {
        return (vector, 0.0);
    }
    let inverse = 1.0 / squared.sqrt();
    (vector * inverse, squared * inverse)
}

/// The unit vector; zero for the zero vector.
pub fn normalize(vector: Vec3) -> Vec3 {
    normalize_and_length(vector).0
}

/// A unit vector at right angles to the unit vector `direction`.
#[doc(alias = "PerpendicularVector")]
pub fn perpendicular(direction: Vec3) -> Vec3 {
    let axis = Vec3::AXES[direction.abs().min_position()];
    let inverse = 1.0 / direction.length_squared();
    normalize(axis - direction * inverse * (direction.dot(axis) * inverse))
}

/// Cuts off the fractions, since whole numbers take fewer bits to send.
#[doc(alias = "SnapVector")]
pub fn snap(vector: Vec3) -> Vec3 {
    vector.as_ivec3().as_vec3()
}

/// Rounds to whole numbers, each in the direction of `towards`. A point of impact that is rounded towards the shooter
/// stays out of the wall.
#[doc(alias = "SnapVectorTowards")]
pub fn snap_towards(vector: Vec3, towards: Vec3) -> Vec3 {
    Vec3::select(towards.cmple(vector), vector.floor(), vector.ceil())
}
