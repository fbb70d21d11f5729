// Density that keeps values. Beside its count, a sample has sums of whole numbers, each weighted as the count is.
// For classes they are of red, green and blue. For a quantity they are of its place on the ramp, and of 1 for no data.
// In the accumulation buffer they follow all the counts, and each sample's end in a word for their carries.

#import shared/{color, view}

override HUES = false;

// A place is kept in 24 bits, as (place + PLACE_REACH) * PLACE_STEPS.
const PLACE_REACH = 1024.0;
const PLACE_STEPS = 8192.0;

// Of a count at a place on its scale.
fn hue_opacity(place: f32) -> f32 {
    let lack = 1.0 - saturate(place);
    return 1.0 - 0.65 * lack * lack;
}

fn hue_sum_count() -> u32 {
    return select(2u, 3u, view.colors.class_slots != 0u);
}

fn first_hue_sum(sample: u32) -> u32 {
    return u32(view.canvas.x) * u32(view.canvas.y) + sample * (hue_sum_count() + 1u);
}

// What a value adds to each sum. What has no value counts as no data.
fn hue_terms(value: f32) -> vec3u {
    if view.colors.class_slots != 0u {
        return vec3u(palette_color(view.colors.ramp, slot_of_class(view.colors, value)) * 255.0 + 0.5);
    }
    let steps = clamp((place_of(view.colors, value) + PLACE_REACH) * PLACE_STEPS, 0.0, 16777215.0);
    return select(vec3u(u32(steps), 0u, 0u), vec3u(0u, 1u, 0u), value < -0.5 || is_no_data(value));
}

// The mix of the classes, or the colour of the mean of the values that there are.
fn hue_of(sums: vec3u, carries: u32, count: u32) -> vec3f {
    const CARRY = 4294967296.0;
    if view.colors.class_slots != 0u {
        let high = (vec3u(carries) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
        return saturate((vec3f(sums) + vec3f(high) * CARRY) / (255.0 * f32(count)));
    }
    let mean = (f32(sums.x) + f32(carries) * CARRY) / max(f32(count - sums.y), 1.0);
    let column = select(column_at(mean / PLACE_STEPS - PLACE_REACH), NO_DATA_COLUMN, sums.y >= count);
    return palette_color(view.colors.ramp, column);
}
