//! Writes a pipeline's shader, with nothing in it that the pipeline does not need.

use fragbox_assets::script::{AlphaTest, Blend, Factor, Shape};

use crate::pipeline::{Fade, LayerKey, Motion, Paint, PipelineKey, Source, Varying};

/// The lines that differ between shaders.
#[derive(Default)]
struct Parts {
    /// Each one's name, type, and value at a vertex.
    varyings: Vec<(String, &'static str, String)>,
    fragment: Vec<String>,
    textures: usize,
}

impl Parts {
    /// Passes a value from the vertices to the fragments, and gives its name there.
    fn varying(&mut self, kind: &'static str, value: String) -> String {
        let name = format!("v{}", self.varyings.len());
        self.varyings.push((name.clone(), kind, value));
        format!("in.{name}")
    }

    fn sample(&mut self, at: &str) -> String {
        self.textures += 1;
        format!("textureSample(texture{0}, sampler{0}, {at})", self.textures - 1)
    }

    /// A layer's colour at a fragment.
    fn layer(&mut self, number: usize, key: &LayerKey) -> String {
        let layer = format!("u.layers[{number}]");
        let mut tint = format!("{layer}.tint");
        if (key.colour, key.alpha, key.fade) != (Varying::None, Varying::None, Fade::default()) {
            let [colour, alpha] = [key.colour, key.alpha].map(varying);
            let [fade_colour, fade_alpha] =
                [key.fade.colour, key.fade.alpha].map(|fades| if fades { "clarity" } else { "1.0" });
            let lit = format!("saturate({tint} * vec4f({colour}.rgb, {alpha}.a))");
            tint = self.varying("vec4f", format!("{lit} * vec4f(vec3f({fade_colour}), {fade_alpha})"));
        }
        let Some(source) = key.source else { return tint };
        let mut at = format!("mapped({}, {layer}.coordinates)", coordinates(source));
        if key.is_turbulent {
            at = format!("turbulent(v, {at}, {layer}.turbulence)");
        }
        let at = self.varying("vec2f", at);
        format!("{} * {tint}", self.sample(&at))
    }

    fn layers(&mut self, layers: &[Option<LayerKey>], is_translucent: bool) -> String {
        self.fragment.push("var below = vec4f(0.0); var background = 1.0;".into());
        for (number, key) in layers.iter().flatten().enumerate() {
            let own = format!("layer{number}");
            let colour = self.layer(number, key);
            let mut blended = blended(key.blend, &own);
            if let Some(test) = key.alpha_test
                && number > 0
            {
                blended = format!("select(below, {blended}, {own}.a {})", comparison(test));
            }
            self.fragment.push(format!("let {own} = {colour}; below = {blended};"));
            if is_translucent {
                self.fragment.push(format!("background *= vec4f({}).a;", factor(key.blend.destination, &own)));
            }
        }
        // Last, since neighbouring fragments are needed for as long as textures are sampled.
        if let Some(test) = layers[0].and_then(|first| first.alpha_test) {
            self.fragment.push(format!("if !(layer0.a {}) {{ discard; }}", comparison(test)));
        }
        if is_translucent { "vec4f(below.rgb, background)" } else { "below" }.into()
    }

    /// The colour that comes out.
    fn paint(&mut self, paint: &Paint) -> String {
        let (tint, rows) = ("u.layers[0].tint", "u.layers[0].coordinates");
        match paint {
            Paint::Layers { layers, is_translucent } => self.layers(layers, *is_translucent),
            Paint::Fog => {
                format!("vec4f({tint}.rgb, fog_density({}))", self.varying("vec2f", "fog_path(world)".into()))
            }
            Paint::Light => {
                let offset = self.varying("vec3f", format!("(world.xyz - {rows}[0].xyz) / {rows}[0].w"));
                format!("{tint} * light_strength({offset})")
            }
            Paint::ClearDepth | Paint::Flash => tint.into(),
            Paint::Ripple => self.sample(&format!("rippled(in.position.xy, {rows})")),
            Paint::Ramp => {
                let drawn = self.sample(&format!("in.position.xy / {rows}[0].xy"));
                format!("{tint}.x * pow(max({drawn}, vec4f(1e-6)), {tint}.yyyy)")
            }
        }
    }
}

pub fn source(key: &PipelineKey) -> String {
    let mut parts = Parts::default();
    let colour = parts.paint(&key.paint);
    let position = match key.paint {
        Paint::Layers { .. } | Paint::Fog | Paint::Light => "u.clip_from_world * world",
        _ => "vec4f(v.position.xy, 1.0, 1.0)",
    };
    let bindings = lines((0..parts.textures).map(|number| {
        format!(
            "@group(1) @binding({}) var texture{number}: texture_2d<f32>; @group(1) @binding({}) var sampler{number}: sampler;",
            2 * number,
            2 * number + 1
        )
    }));
    let fields = lines(
        parts.varyings.iter().enumerate().map(|(at, (name, kind, _))| format!("@location({at}) {name}: {kind},")),
    );
    let values = lines(parts.varyings.iter().map(|(.., value)| format!("{value},")));
    let deforms = lines(key.deforms.iter().flatten().enumerate().map(|(number, &motion)| deform(number, motion)));
    let common = include_str!("common.wgsl");
    let fragment = parts.fragment.join("\n");
    format!(
        "{common}
        {bindings}
        struct Fragment {{ @builtin(position) @invariant position: vec4f, {fields} }}
        @vertex fn vertex(given: Vertex) -> Fragment {{
            var v = given;
            {deforms}
            let world = to_world(v);
            let clarity = 1.0 - fog_density(fog_path(world));
            return Fragment({position}, {values});
        }}
        @fragment fn fragment(in: Fragment) -> @location(0) vec4f {{
            {fragment}
            return {colour};
        }}"
    )
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn deform(number: usize, motion: Motion) -> String {
    let numbers = format!("u.deforms[{number}]");
    match motion {
        Motion::Wave(shape) => {
            let shape = match shape {
                Shape::Sine | Shape::Noise => "sine",
                Shape::Triangle => "triangle",
                Shape::Square => "square",
                Shape::Sawtooth => "sawtooth",
                Shape::InverseSawtooth => "inverse_sawtooth",
            };
            format!("v.position += v.normal * ({numbers}.x + {numbers}.y * {shape}(wave_progress(v, {numbers})));")
        }
        Motion::Bulge => {
            format!("v.position += v.normal * {numbers}.y * sin(v.texture.x * {numbers}.x + {numbers}.z);")
        }
        Motion::Move => format!("v.position += {numbers}.xyz;"),
        Motion::Normals => format!("v.normal = shaken_normal(v, {numbers});"),
    }
}

fn coordinates(source: Source) -> &'static str {
    match source {
        Source::Texture => "vec3f(v.texture, 0.0)",
        Source::Lightmap => "vec3f(v.lightmap, 0.0)",
        Source::Environment => "vec3f(environment(v), 0.0)",
        Source::Position => "v.position",
    }
}

fn varying(varying: Varying) -> &'static str {
    match varying {
        Varying::None => "vec4f(1.0)",
        Varying::Vertex => "v.colour",
        Varying::OneMinusVertex => "(1.0 - v.colour)",
        Varying::Diffuse => "vec4f(diffuse(v), 1.0)",
        Varying::Specular => "vec4f(specular(v))",
        Varying::Distance => "vec4f(length(to_eye(v)))",
    }
}

fn comparison(test: AlphaTest) -> &'static str {
    match test {
        AlphaTest::AboveZero => "> 0.0",
        AlphaTest::BelowHalf => "< 0.5",
        AlphaTest::AtLeastHalf => ">= 0.5",
    }
}

fn blended(blend: Blend, own: &str) -> String {
    let terms = [(own, blend.source), ("below", blend.destination)].map(|(value, by)| match by {
        Factor::Zero => None,
        Factor::One => Some(value.to_owned()),
        _ => Some(format!("{value} * {}", factor(by, own))),
    });
    match terms {
        [Some(source), Some(destination)] => format!("min({source} + {destination}, vec4f(1.0))"),
        [source, destination] => source.or(destination).unwrap_or_else(|| "vec4f(0.0)".into()),
    }
}

fn factor(factor: Factor, own: &str) -> String {
    match factor {
        Factor::Zero | Factor::OneMinusDestinationAlpha => "0.0".into(),
        Factor::One | Factor::DestinationAlpha => "1.0".into(),
        Factor::Source => own.into(),
        Factor::OneMinusSource => format!("(1.0 - {own})"),
        Factor::SourceAlpha => format!("{own}.a"),
        Factor::OneMinusSourceAlpha => format!("(1.0 - {own}.a)"),
        Factor::Destination => "below".into(),
        Factor::OneMinusDestination => "(1.0 - below)".into(),
    }
}
