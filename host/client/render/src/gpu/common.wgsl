// What every pipeline's shader starts with. The compiler drops whatever one does not use.

const TAU = 6.2831853;

struct Layer {
    // Rows that take a source, with a 1 appended, to texture coordinates.
    coordinates: array<vec4f, 2>,
    // Rows for after the turbulence, whose size and progress are their last numbers.
    turbulence: array<vec4f, 2>,
    tint: vec4f,
}

struct Uniforms {
    clip_from_world: mat4x4f,
    // With the eye's depth in the fog.
    eye: vec4f,
    // A plane that gives the distance ahead, in lengths of opaque fog.
    fog_distance: vec4f,
    // A plane that gives the depth below the fog's surface.
    fog_depth: vec4f,
    deforms: array<vec4f, 3>,
    layers: array<Layer, 4>,
}

@group(0) @binding(0) var<uniform> u: Uniforms;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) texture: vec2f,
    @location(2) lightmap: vec2f,
    @location(3) normal: vec3f,
    @location(4) colour: vec4f,
    @location(5) forward: vec3f,
    @location(6) left: vec3f,
    @location(7) up: vec3f,
    @location(8) origin: vec3f,
    @location(9) ambient: vec3f,
    @location(10) directed: vec3f,
    @location(11) towards_light: vec3f,
}

fn to_world(v: Vertex) -> vec4f {
    return vec4f(v.origin + mat3x3f(v.forward, v.left, v.up) * v.position, 1.0);
}

// In the mesh's own axes.
fn to_eye(v: Vertex) -> vec3f {
    let inverse_scale = 1.0 / dot(v.forward, v.forward);
    return (u.eye.xyz - v.origin) * mat3x3f(v.forward, v.left, v.up) * inverse_scale - v.position;
}

fn sine(x: f32) -> f32 { return sin(x * TAU); }
fn triangle(x: f32) -> f32 { return 1.0 - 4.0 * abs(fract(x + 0.25) - 0.5); }
fn square(x: f32) -> f32 { return select(-1.0, 1.0, x < 0.5); }
fn sawtooth(x: f32) -> f32 { return x; }
fn inverse_sawtooth(x: f32) -> f32 { return 1.0 - x; }

fn wave_progress(v: Vertex, numbers: vec4f) -> f32 {
    return fract(numbers.z + (v.position.x + v.position.y + v.position.z) * numbers.w);
}

fn shaken_normal(v: Vertex, numbers: vec4f) -> vec3f {
    let phase = fract(v.position * mat3x3f(0.37, 0.71, 0.13, 0.59, 0.23, 0.83, 0.17, 0.47, 0.67));
    return normalize(v.normal + 0.5 * numbers.x * sin((phase + numbers.y) * TAU));
}

fn environment(v: Vertex) -> vec2f {
    let reflected = reflect(-normalize(to_eye(v)), v.normal);
    return 0.5 + vec2f(0.5, -0.5) * reflected.yz;
}

fn mapped(source: vec3f, rows: array<vec4f, 2>) -> vec2f {
    return vec4f(source, 1.0) * mat2x4f(rows[0], rows[1]);
}

fn turbulent(v: Vertex, at: vec2f, rows: array<vec4f, 2>) -> vec2f {
    let progress = fract(vec2f(v.position.x + v.position.z, v.position.y) / 1024.0 + rows[1].w);
    return vec3f(at + rows[0].w * sin(progress * TAU), 1.0) * mat2x3f(rows[0].xyz, rows[1].xyz);
}

fn diffuse(v: Vertex) -> vec3f {
    return v.ambient + v.directed * max(dot(v.normal, v.towards_light), 0.0);
}

// Quake III's highlights all come from one fixed point.
fn specular(v: Vertex) -> f32 {
    let reflected = reflect(normalize(v.position - vec3f(-960.0, 1980.0, 96.0)), v.normal);
    let facing = max(dot(reflected, normalize(to_eye(v))), 0.0);
    return facing * facing * facing * facing;
}

// The distance to a point, and the share of it that lies in the fog.
fn fog_path(point: vec4f) -> vec2f {
    let depth = dot(u.fog_depth, point);
    let from_outside = select(depth / (depth - u.eye.w), 0.0, depth < 1.0);
    return vec2f(dot(u.fog_distance, point), select(step(0.0, depth), from_outside, u.eye.w < 0.0));
}

fn fog_density(path: vec2f) -> f32 {
    return sqrt(saturate(path.x * path.y));
}

// A light is a blot as wide as its radius, which fades over twice that height. The offset is in radii.
fn light_strength(offset: vec3f) -> f32 {
    let blot = 0.06 / max(dot(offset.xy, offset.xy), 0.06) * saturate(4.0 - 16.0 * dot(offset.xy, offset.xy));
    return blot * saturate(2.0 - 2.0 * abs(offset.z));
}

// The first row holds the picture's size in pixels and the time, and the second the area to stay within.
fn rippled(pixel: vec2f, rows: array<vec4f, 2>) -> vec2f {
    let offset = rows[0].w * sin(pixel.yx * (18.0 / rows[0].y) + rows[0].z);
    return clamp(pixel + offset, rows[1].xy + 0.5, rows[1].zw - 0.5) / rows[0].xy;
}
