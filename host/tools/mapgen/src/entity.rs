//! Entities, and the shapes that they and the world are made of.

use std::fmt::{self, Display};

use fragbox_world::Bounds;
use glam::Vec3;

use crate::{Brush, Material, Point, vector};

/// A grid of quadratic Bezier control points.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    pub width: usize,
    pub points: Vec<Vec3>,
    pub material: Material,
}

impl Patch {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.points.iter().copied())
    }
}

/// An entity of the map. With a brush or a patch, it gets an inline model; these are numbered from `*1` in the order
/// that their entities were added.
#[derive(Clone, Debug)]
pub struct Entity {
    keys: Vec<(String, String)>,
    pub(crate) brushes: Vec<Brush>,
    pub(crate) patches: Vec<Patch>,
}

impl Entity {
    pub(crate) fn new(classname: &str) -> Self {
        Self { keys: vec![("classname".to_owned(), classname.to_owned())], brushes: Vec::new(), patches: Vec::new() }
    }

    /// Sets a key, in place of any value that it had. Panics at a quote, which the format cannot hold.
    pub fn set(&mut self, key: &str, value: impl Display) -> &mut Self {
        let value = value.to_string();
        assert!(!key.contains('"') && !value.contains('"'), "an entity's text cannot hold a quote: {key} = {value}");
        match self.keys.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value,
            None => self.keys.push((key.to_owned(), value)),
        }
        self
    }

    /// Sets its `origin`. Its brushes are measured from there, and turn about it.
    pub fn at(&mut self, [x, y, z]: Point) -> &mut Self {
        self.set("origin", format_args!("{x} {y} {z}"))
    }

    /// Adds a block: of [`Material::TRIGGER`] if the class is a `trigger_`, and otherwise solid.
    pub fn block(&mut self, a: Point, b: Point) -> &mut Self {
        let is_trigger = self.keys[0].1.starts_with("trigger_");
        self.add(Brush::block(a, b).of(if is_trigger { Material::TRIGGER } else { Material::WALL }))
    }

    /// Adds any brush.
    pub fn add(&mut self, brush: Brush) -> &mut Self {
        self.brushes.push(brush);
        self
    }

    /// Adds a curved surface, from an odd number of rows of an odd number of control points.
    ///
    /// It has one face. If each row runs along +x and the rows follow each other along +y, that face is the top.
    pub fn patch<const WIDTH: usize>(&mut self, rows: &[[Point; WIDTH]], material: Material) -> &mut Self {
        let is_side = |side: usize| side >= 3 && side % 2 == 1;
        assert!(is_side(WIDTH) && is_side(rows.len()), "a patch cannot have {WIDTH} by {} points", rows.len());
        self.patches.push(Patch {
            width: WIDTH,
            points: rows.iter().flatten().copied().map(vector).collect(),
            material,
        });
        self
    }

    /// `None` if it has no brush or patch.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let brushes = self.brushes.iter().map(|brush| brush.bounds);
        brushes.chain(self.patches.iter().map(Patch::bounds)).reduce(Bounds::union)
    }
}

/// Its block of the entity text.
impl Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{{")?;
        self.keys.iter().try_for_each(|(key, value)| writeln!(f, "\"{key}\" \"{value}\""))?;
        writeln!(f, "}}")
    }
}
